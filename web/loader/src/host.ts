// Carries out the core's commands.

import { guarded } from './guard.ts';
import { ownFetch, retryAfter } from './http.ts';
import { now, session, tell, wake } from './link.ts';
import { latest } from './transports/call.ts';

export { attend } from './attention.ts';

/** A beacon that takes longer is tried again. Its id keeps it from counting twice. */
const BEACON_TIMEOUT = 15_000;

let alarm: ReturnType<typeof setTimeout> | undefined;

export function wakeAt(time: number): void {
  clearTimeout(alarm);
  alarm = setTimeout(wake, time - now() + 1);
}

/** An id begins with the minute, so that the collector finds today's ids side by side in its index. */
export const idWord = (place: number): number | undefined =>
  place ? crypto.getRandomValues(new Uint32Array(1))[0] : Date.now() / 60_000;

const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export const log = (warning: Uint8Array): void => console.warn(decode(warning));

export async function post(beacon: number, json: Uint8Array, isNew: boolean): Promise<void> {
  const body = decode(json);
  if (isNew && body.includes(latest.trace)) latest.trace = '';
  // The core must have returned before a listener can call it again.
  const sender = await session;
  let response: Response | undefined;
  try {
    if (isNew) dispatchEvent(new CustomEvent('ttft:sample', { detail: JSON.parse(body).samples[0] }));
    // Text needs no preflight. `sendBeacon` would carry the app's cookies.
    response = await ownFetch(sender?.endpoint as string, BEACON_TIMEOUT, {
      method: 'POST',
      body,
      keepalive: true,
    });
    // Until it is read, the body counts against the page's keep-alive quota.
    await response.text();
  } catch {}
  const pause = retryAfter((name) => response?.headers.get(name));
  if (session === sender) guarded(tell)('answered', [beacon, response?.status, pause]);
}
