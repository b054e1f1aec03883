// The probe's own requests, and what it shares with reading the page's.

import type { Stub } from './global.ts';

export type Header = (name: string) => string | null | undefined;

/** Passes by the wrappers that the page has put around `fetch` since the stub, which may add headers. */
export const ownFetch = (url: string | URL, timeout: number, init?: RequestInit): Promise<Response> =>
  ((window.ttft as Stub | undefined)?.o ?? fetch)(url, {
    ...init,
    credentials: 'omit',
    referrerPolicy: 'origin',
    signal: AbortSignal.timeout(timeout),
  });

/** The pause that a response asks for, in milliseconds. NaN if there is none. */
export function retryAfter(header: Header): number {
  const asked = `${header('retry-after')}`;
  return +`${header('retry-after-ms')}` || +asked * 1000 || Date.parse(asked) - Date.now();
}

/** Enough of a URL to tell it from others. */
export const clipUrl = (url: string): string => url.slice(0, 500);
