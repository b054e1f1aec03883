// How closely the page is followed. With no turn in sight, nothing of the probe runs but its listeners.

import { guarded } from './guard.ts';
import { core, expectBeatIn, flush, now, session } from './link.ts';
import { watchText } from './text/watch.ts';

const HEARTBEAT = 100;

/** Whether streams and sockets are read. */
export let isListening = false;
let heartbeat: ReturnType<typeof setInterval> | undefined;
/** Until the core has loaded and can say, attention simply runs out. */
let listenUntil = 0;
let watchUntil = 0;

/** Notices when the page is held up, in which case events pile up just as behind a buffering proxy. */
const beat = guarded(() => {
  flush();
  if (!core) attend(now() < listenUntil, now() < watchUntil);
  if (isListening) expectBeatIn(HEARTBEAT);
});

export function attend(wire: boolean, page: boolean, isEachFrame = true): void {
  if (wire !== isListening) {
    isListening = wire;
    expectBeatIn(wire ? HEARTBEAT : Infinity);
    clearInterval(heartbeat);
    if (wire) heartbeat = setInterval(beat, HEARTBEAT);
  }
  watchText(page, isEachFrame);
}

/** Stands in for the core: listens for a while, in case what has just happened leads to a turn. */
export function listenFor(duration: number): void {
  if (core || !session) return;
  listenUntil = Math.max(listenUntil, now() + duration);
  attend(true, now() < watchUntil);
}

/** A turn may be under way, so the core is needed, and until it comes nothing may be missed. */
export function expectTurn(): void {
  if (core || !session) return;
  session.load();
  watchUntil = now() + 60_000;
  listenFor(60_000);
}
