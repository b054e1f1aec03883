// The line to the wasm module. Facts wait here, each with its time, until the module has loaded or needs them.

import * as probe from '#probe';
import { watchPaint } from './paint/watch.ts';
import type { Options } from './types.ts';
import { outsideZone } from './zone.ts';

/** A page may stream for ever while the module's download hangs. Past this, early turns are given up. */
const QUEUE_BYTES = 4_000_000;
const FACT_BYTES = 200;

/** Calls the module. It gets the time at which it was reported. */
type Fact = (time: number) => void;

/** The options in force. Undefined while the probe is stopped. */
export let options: Options | undefined;
export let isLoaded = false;
let queue: [time: number, fact: Fact][] = [];
let queuedBytes = 0;
let opening: () => void;

export const now = (): number => performance.now();

export const INBOX_BYTES = 65_536;
const encoder = new TextEncoder();
export const utf8 = (text: string): Uint8Array => encoder.encode(text);

/** Copies an argument to one of the module's two inboxes, and gives its length to pass instead. */
export function put(data: string | Uint8Array, index = 0): number {
  // Asking for the address may grow the memory, which replaces its buffer.
  const address = probe.inbox(index);
  const inbox = new Uint8Array(probe.memory.buffer, address, INBOX_BYTES);
  if (typeof data === 'string') return encoder.encodeInto(data, inbox).written;
  inbox.set(data);
  return data.length;
}

/** Wraps `action` so that nothing it throws reaches the page, and nothing it sets up is the app's. */
export const guarded =
  <Args extends unknown[], Result>(action: (...args: Args) => Result) =>
  (...args: Args): Result | undefined => {
    try {
      return outsideZone(() => action(...args));
    } catch {}
  };

export function listen<E extends Event>(
  target: EventTarget,
  type: string,
  listener: (event: E) => void,
): void {
  target.addEventListener(type, guarded(listener) as EventListener, true);
}

/** Starts a session, whose first fact is `start`. */
export function open(newOptions: Options, start: () => void): void {
  options = newOptions;
  opening = start;
  tell(start);
}

export function close(): void {
  options = undefined;
  queue = [];
  watchPaint(false);
}

/** Keeps a fact for the next call of the module. `bytes` is the memory it holds until then. Gives the total. */
export function hold(fact: Fact, time: number, bytes: number): number {
  queue.push([time, fact]);
  queuedBytes += bytes + FACT_BYTES;
  return queuedBytes;
}

/** Reports a fact, after those that were held. `isLastChance` sends all samples at once. */
export function tell(fact: Fact, bytes = 0, isLastChance = false): void {
  const time = now();
  if (!options) return;
  if (!isLoaded) {
    if (hold(fact, time, bytes) > QUEUE_BYTES) [queue, queuedBytes] = [[[0, opening]], 0];
    return;
  }
  try {
    outsideZone(() => {
      queuedBytes = 0;
      for (const [heldTime, heldFact] of queue.splice(0)) {
        probe.settle(heldTime, time, false);
        heldFact(heldTime);
      }
      fact(time);
      watchPaint(!!probe.settle(time, time, isLastChance));
    });
  } catch {
    // After a trap, nothing that the module holds can be trusted.
    close();
  }
}

/** Brings the module up to date. */
export const wake = (): void => tell(() => {});

export function catchUp(): void {
  isLoaded = true;
  wake();
}
