// The global `ttft` before the probe has loaded. This file alone is the inline stub, which pages keep
// for years, so the names in `Stub` can never change.

import type { Ttft, Turn } from './types.ts';

export type FetchArguments = Parameters<typeof fetch>;

export interface Stub extends Ttft {
  /** Calls that wait for the probe. It takes them away when it loads. */
  q?: ['init' | 'label' | 'stop', unknown][];
  /** The `fetch` that the stub found. Stubs of the first release lack it until the page calls `fetch`. */
  o?: typeof fetch;
  /** Set by the probe while it watches `fetch`. */
  f?: (fetch: typeof window.fetch, args: FetchArguments) => Promise<Response>;
}

const nothing = (): undefined => {};

/** A turn that measures nothing, for when the probe is not running. */
export const inertTurn = (): Turn => ({
  feed: nothing,
  token: nothing,
  feedback: nothing,
  rendered: nothing,
  label: nothing,
  end: nothing,
  fail: nothing,
  abort: nothing,
});

/** Makes the global and routes `fetch` through it, unless that has been done. */
export function installStub(): Stub {
  // An element whose id is "ttft" is a global too.
  if (!window.ttft?.startTurn) {
    const original = fetch;
    const queued = (name: 'init' | 'label' | 'stop') => (argument?: unknown) =>
      stub.q?.push([name, argument]);
    const stub: Stub = {
      q: [],
      o: original,
      init: queued('init'),
      label: queued('label'),
      stop: queued('stop'),
      current: nothing,
      startTurn: inertTurn,
    };
    window.ttft = stub;
    window.fetch = (...args) => (stub.f ? stub.f(original, args) : original(...args));
  }
  return window.ttft;
}
