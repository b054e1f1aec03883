// The line to the wasm module. Facts wait here, each with its time, until the module has loaded.

import * as probe from '#probe';
import { watchPaint } from './paint/watch.ts';
import type { Options } from './types.ts';

/** A page may stream for ever while the module's download hangs. Past this, early turns are given up. */
const QUEUE_BYTES = 4_000_000;
const FACT_BYTES = 200;

/** The options in force. Undefined while the probe is stopped. */
export let options: Options | undefined;
export let isLoaded = false;
let queue: [time: number, fact: () => void][] = [];
let queuedBytes = 0;
let opening: () => void;

export const now = (): number => performance.now();

/** Wraps `action` so that nothing it throws reaches the page. */
export const guarded =
  <Args extends unknown[], Result>(action: (...args: Args) => Result) =>
  (...args: Args): Result | undefined => {
    try {
      return action(...args);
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
  if (isLoaded) guarded(probe.stop)();
}

/** Reports a fact. `bytes` is the memory it holds if it has to wait. */
export function tell(fact: () => void, bytes = 0): void {
  if (!options) return;
  if (!isLoaded) {
    queuedBytes += bytes + FACT_BYTES;
    queue.push([now(), fact]);
    if (queuedBytes > QUEUE_BYTES) [queue, queuedBytes] = [[[0, opening]], 0];
    return;
  }
  try {
    fact();
    probe.settle(now(), now());
    watchPaint(probe.awaitsPaint());
  } catch {
    // After a trap, nothing that the module holds can be trusted.
    close();
  }
}

/** The module has loaded: plays it what happened meanwhile. */
export function catchUp(): void {
  isLoaded = true;
  tell(() => {
    for (const [time, fact] of queue.splice(0)) {
      probe.settle(time, now());
      fact();
    }
  });
}
