// The npm package. On a server every function does nothing.

import { inertTurn, installStub } from './global.ts';
import { install } from './start.ts';
import type { Labels, Options, Ttft, Turn } from './types.ts';

export type { Labels, Options, Sample, TokenKind, ToolEvent, Ttft, Turn } from './types.ts';

declare const WASM_FILE: string;

// On import, so that clients which are made before `init()` keep a `fetch` that can be watched.
const ttft: Ttft | undefined = typeof document === 'undefined' ? undefined : installStub();

/** Starts measuring. Call it again after `stop()` to resume. */
export function init(options: Options): void {
  // Bundlers look for exactly this expression, and ship the file with the app.
  if (ttft) install(() => [new URL(WASM_FILE, import.meta.url), {}]);
  ttft?.init(options);
}

/** Labels all later turns. */
export function label(labels: Labels): void {
  ttft?.label(labels);
}

/** The latest turn that is still open. */
export function current(): Turn | undefined {
  return ttft?.current();
}

/** Starts a turn that the probe cannot see by itself, as when the reply comes from a worker. */
export function startTurn(labels?: Labels): Turn {
  return ttft?.startTurn(labels) ?? inertTurn();
}

/** Stops measuring, and forgets whatever has not been sent. */
export function stop(): void {
  ttft?.stop();
}
