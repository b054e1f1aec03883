// The line to the core. Facts wait here, each with its time, until the core has loaded or needs them.

import type * as Core from '#core';
import type { Facts } from './facts.ts';
import { guarded } from './guard.ts';
import type { Options } from './types.ts';

/** A page may stream for ever while the core's download hangs. Past this, early turns are given up. */
const QUEUE_BYTES = 4_000_000;
const FACT_BYTES = 200;
/** About 100 token events, which take a millisecond. */
const BATCH_BYTES = 40_000;
/** A heartbeat that is later than this was held up. */
const STALL = 25;

type Payload = string | Uint8Array;
type Fact = [name: keyof Facts, time: number, fields: unknown[], payload: Payload];

/** One run from `init()` to `stop()`. */
export interface Session extends Options {
  /** Starts the core's download, unless it has been started. */
  load(): void;
  fail(cause: unknown): void;
}

/** Undefined while the probe is stopped. */
export let session: Session | undefined;
export let core: typeof Core | undefined;
let queue: Fact[] = [];
let queuedBytes = 0;
/** When the next heartbeat is due, by the page's clock and by the wall's. Never while none runs. */
let beatDue = Infinity;
let wallBeatDue = Infinity;

export const now = (): number => performance.now();

const encoder = new TextEncoder();
/** A new buffer for each token's line would cost more than decoding the token. */
const line = new Uint8Array(4096);
export const utf8 = (text: string): Uint8Array => encoder.encode(text);

export function setSession(next?: Session): void {
  session = next;
  queue = [];
}

export function connect(loaded: typeof Core): void {
  core = loaded;
  flush();
}

/** Forgets what happened before `time`, but for what later turns start with. */
export function forget(time: number): void {
  queue = queue.filter((fact) => fact[1] > time || /start|label|visibility/.test(fact[0])).slice(0, 9999);
  queuedBytes = 0;
}

export function expectBeatIn(delay: number): void {
  beatDue = now() + delay;
  wallBeatDue = Date.now() + delay;
}

/** Reports if the page has not been running. Some clocks stand still while the device sleeps. */
function noteGap(time: number): void {
  const gap = Math.max(time - beatDue, Date.now() - wallBeatDue);
  if (gap < STALL) return;
  queue.push(['gap', time, [gap], '']);
  expectBeatIn(0);
}

/** Keeps a fact until the next heartbeat. Tokens come with cold caches, so many at once cost much less. */
export function hold<Name extends keyof Facts>(
  name: Name,
  fields: Facts[Name],
  payload: Payload = '',
  time?: number,
): void {
  if (!session) return;
  const present = now();
  noteGap(present);
  queue.push([name, time ?? present, fields, payload]);
  queuedBytes += payload.length + FACT_BYTES;
  if (!core) {
    if (queuedBytes > QUEUE_BYTES) forget(present);
  } else if (queuedBytes > BATCH_BYTES) flush();
}

/** Reports a fact at once, after those that were held. */
export const tell: typeof hold = (...fact) => {
  hold(...fact);
  flush();
};

export function flush(): void {
  noteGap(now());
  if (!core || !session) return;
  try {
    queuedBytes = 0;
    for (const [name, time, fields, payload] of queue.splice(0)) {
      const { written } = encoder.encodeInto(`${name}\t${time}\t${fields.join('\t')}`, line);
      core.tell(line.subarray(0, written), typeof payload === 'string' ? utf8(payload) : payload);
    }
    core.settle(now(), Date.now());
  } catch (error) {
    // After a trap, nothing that the core holds can be trusted.
    session.fail(error);
  }
}

export const wake = guarded(flush);
