// Reports a request and its response, whichever transport carries it. The core decides what is a chat;
// the tests here only keep it from being loaded, and bodies from being read, for nothing.

import { expectTurn, isListening, listenFor } from '../attention.ts';
import { newId, type Transport } from '../facts.ts';
import { guarded } from '../guard.ts';
import { clipUrl, type Header, retryAfter } from '../http.ts';
import { hold, tell, utf8 } from '../link.ts';
import { watchFeedback } from '../page/feedback.ts';
import { hasTyped } from '../page/input.ts';
import type { Options } from '../types.ts';
import { type Call, latest } from './call.ts';

export interface Begun extends Call {
  isGet: boolean;
  isMatched: boolean;
  mayAskModel?: boolean;
}

/** Images make a body long in the middle. What marks a chat request is at either end. */
const BODY_END = 2000;
export const MODEL_WORDS = /"(stream|stream_mode|messages|prompt|contents|trigger)":/;
const STREAM_TYPE = /event-?stream|ndjson|jsonl/i;
/** A longer body that is no stream is a download. */
const LONGEST_WHOLE_REPLY = 500_000;
/** How long the core waits for the reply to what a click has sent, when nothing says that it is a chat. */
const REPLY_TO_CLICK = 10_000;

let patterns: RegExp[] = [];

export function setPatterns(match: Options['match']): void {
  const list = typeof match === 'string' ? (match.match(/[^\s,]+/g) ?? []) : [match ?? []].flat();
  patterns = list.map((pattern) =>
    typeof pattern === 'string'
      ? RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}/?$`)
      : pattern,
  );
}

export function isMatch({ origin, pathname, search }: URL): boolean {
  const forms = [pathname, pathname + search, origin + pathname, origin + pathname + search];
  return patterns.some((pattern) => forms.some((form) => form.search(pattern) >= 0));
}

/** The page has sent something that a stream may answer. */
export function asked(): void {
  latest.isAsked = isListening;
  if (isListening) listenFor(REPLY_TO_CLICK);
}

/** The two ends of a request's body, which stay in the page. */
export function quote(request: Begun, body: string): string {
  const ends = body.length > 2 * BODY_END ? body.slice(0, BODY_END) + body.slice(-BODY_END) : body;
  request.mayAskModel = MODEL_WORDS.test(ends);
  if (request.isMatched || request.mayAskModel) {
    latest.chat = request.id;
    expectTurn();
  }
  return ends;
}

/** Only at the top of the body: deeper down, `model` may be in a tool's result. */
export const reportModel = guarded(({ id }: Call, body: string): void => {
  const name = body.includes('"model"') && JSON.parse(body).model;
  if (typeof name === 'string') hold('model', [id], name);
});

export function begin(
  transport: Transport,
  address: string | URL,
  method: string,
  body?: unknown,
  time?: number,
): Begun {
  const url = new URL(address, document.baseURI);
  const { origin, pathname, href } = url;
  const isMatched = isMatch(url);
  const isGet = /^(get|head)$/i.test(method);
  const request = { id: newId(), transport, isGet, isMatched };
  const text = typeof body === 'string' ? body : '';
  const size = text ? utf8(text).length : ((body as Blob)?.size ?? (body as ArrayBuffer)?.byteLength);
  if (isMatched || !isGet) {
    asked();
    watchFeedback();
  }
  const isCrossOrigin = origin !== location.origin;
  const ends = quote(request, body instanceof URLSearchParams ? `${body}` : text);
  tell(
    'request',
    [request.id, transport, isGet, isMatched, isCrossOrigin, size, clipUrl(pathname), clipUrl(href)],
    ends,
    time,
  );
  if (isListening) reportModel(request, text);
  return request;
}

export function reportHeaders({ id }: Call, header: Header): void {
  // Servers also put their trace in a metric, so one reader serves both.
  hold('metrics', [id], `traceparent;desc=${header('traceparent')},${header('server-timing')}`);
}

/** Reports a response's headers, and says whether its body is to be read. */
export function responded(request: Begun, status: number, header: Header): boolean {
  const type = header('content-type') ?? '';
  const length = header('content-length');
  // The AI SDK's data stream comes as plain text.
  const hasStreamType = STREAM_TYPE.test(type) || !!header('x-vercel-ai-data-stream');
  const mayBePlainReply = !length && /^text\/plain/i.test(type) && isListening;
  const mayBeWholeReply =
    !request.isGet && /text|json|^$/i.test(type) && (request.mayAskModel || (isListening && hasTyped));
  const isCertain = request.isMatched || hasStreamType;
  const isRead = status >= 200 && status < 300 && !!(isCertain || mayBePlainReply || mayBeWholeReply);
  if (!isCertain && !request.mayAskModel) request.budget = LONGEST_WHOLE_REPLY;
  if (isRead && (isListening || request.transport === 'fetch')) expectTurn();
  // Firefox keeps the headers to itself until the body begins.
  const isLate = 'mozInnerScreenX' in window;
  reportHeaders(request, header);
  tell('response', [request.id, status, isLate, !!length, hasStreamType, isRead, retryAfter(header)]);
  return isRead;
}
