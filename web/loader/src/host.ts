// What the wasm module imports.

import * as probe from '#probe';
import { now, options, tell } from './link.ts';

/** A beacon that takes longer is tried again. Its id keeps it from counting twice. */
const BEACON_TIMEOUT = 15_000;

const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export const wake = (): void => tell(() => {});

export const randomId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => (256 + byte).toString(16).slice(1)).join(
    '',
  );

export function announce(json: Uint8Array): void {
  const detail: unknown = JSON.parse(text(json));
  // Not at once, because a listener may call back into the module.
  queueMicrotask(() => dispatchEvent(new CustomEvent('ttft:sample', { detail })));
}

export async function post(beacon: number, json: Uint8Array): Promise<void> {
  const session = options;
  let response: Response | undefined;
  try {
    // Text needs no preflight. `sendBeacon` would carry the app's cookies.
    response = await fetch(session?.endpoint ?? '', {
      method: 'POST',
      body: await text(json),
      keepalive: true,
      credentials: 'omit',
      referrerPolicy: 'origin',
      signal: AbortSignal.timeout(BEACON_TIMEOUT),
    });
    // Until it is read, the body counts against the page's keep-alive quota.
    await response.text();
  } catch {}
  const retryAfter = Number(response?.headers.get('retry-after'));
  if (options === session) tell(() => probe.answered(beacon, response?.status ?? 0, retryAfter, now()));
}
