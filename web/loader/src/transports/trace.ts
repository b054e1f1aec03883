// Starts a trace with a chat request, if the page asks for that. No request gains a preflight by it.

import type { FetchArguments } from '../global.ts';
import { guarded } from '../guard.ts';
import type { Header } from '../http.ts';
import { session } from '../link.ts';
import { latest } from './call.ts';
import { isMatch, MODEL_WORDS } from './request.ts';

/** `ttft` in ASCII. By it, the collector knows that the turn's span is to have the id's last half. */
const MARK = '74746674';

const hex = (word: number): string => word.toString(16).padStart(8, '0');

/** The header for a request, if it is to get one. A turn's steps and retries share it. */
export function traceparent(address: string, body: unknown, header: Header): string | undefined {
  const wanted = `${session?.traceparent ?? false}`.toLowerCase();
  if (/^(false|off|no|0)$/.test(wanted) || header('traceparent')) return;
  const url = new URL(address, document.baseURI);
  // JSON is preflighted anyway, but only the app knows which origins allow one more header.
  const isListed = wanted.split(/\/?(?:[\s,]+|$)/).includes(url.origin);
  const isSafe =
    url.origin === location.origin || (isListed && /^application\/json/i.test(`${header('content-type')}`));
  if (!isSafe || !(isMatch(url) || (typeof body === 'string' && MODEL_WORDS.test(body)))) return;
  // Replies that stream side by side are turns of their own.
  if (latest.chat || !latest.trace)
    latest.trace = MARK + Array.from(crypto.getRandomValues(new Uint32Array(3)), hex).join('');
  return `00-${latest.trace}-${latest.trace.slice(16)}-01`;
}

/** Copies with the header, in the shape that they came in, which a wrapper of `fetch` may rely on. */
export const withTrace = guarded(([input, init = {}]: FetchArguments): FetchArguments | undefined => {
  // A copy would lose what is inherited.
  const isPlain = Object.getPrototypeOf(init) === Object.prototype;
  if (session?.traceparent === undefined || input instanceof Request || !isPlain) return;
  const { headers = {} } = init;
  const copy = new Headers(headers);
  const value = traceparent(`${input}`, init.body, (name) => copy.get(name));
  if (!value) return;
  copy.set('traceparent', value);
  return [
    input,
    { ...init, headers: headers.constructor === Object ? { ...headers, traceparent: value } : copy },
  ];
});
