// The facts that the loader reports, with their fields in order. `crates/probe/src/fact` is the other side,
// and says what each means.

import type { TokenKind, ToolEvent } from './types.ts';

export type Transport = 'fetch' | 'xhr' | 'eventsource' | 'websocket' | 'app';
export type Ending = 'done' | 'closed' | 'aborted' | 'failed' | 'timeout' | 'unseen';
type Maybe<Value> = Value | undefined;

export interface Facts {
  start: [sampleRate: number, trustsPageAlone: boolean, timezone: string];
  input: [id: number, lag: number, field: Maybe<number>, left: Maybe<number>, right: Maybe<number>];
  emptied: [];

  request: [
    id: number,
    transport: Transport,
    isGet: boolean,
    isMatched: boolean,
    isCrossOrigin: boolean,
    bodyBytes: Maybe<number>,
    path: string,
    url: string,
  ];
  body: [id: number];
  model: [id: number];
  response: [
    id: number,
    status: number,
    isLate: boolean,
    hasLength: boolean,
    hasStreamType: boolean,
    isRead: boolean,
    retryAfter: number,
  ];
  metrics: [id: number];
  sent: [id: number, path: string];
  chunk: [id: number, transport: Transport];
  end: [id: number, ending: Ending];
  timing: [...moments: number[], protocol: string, url: string];

  text: [block: number, container: number, look: string, role: string, left: number, right: number];
  frame: [];
  feedback: [turn?: number];

  turn: [id: number];
  token: [turn: number, kind: Maybe<TokenKind | ToolEvent>];
  rendered: [turn: number];
  close: [turn: number, ending: Ending];
  label: [turn: Maybe<number>, isTag: boolean, name: string];

  visibility: [isHidden: boolean];
  gap: [length: number];
  unloading: [];
  leave: [];
  stop: [];
  answered: [beacon: number, status: Maybe<number>, retryAfter: number];
}

let lastId = 0;
const ids = new WeakMap<object, number>();

/** A name for an input, a request or a turn. */
export const newId = (): number => ++lastId;

/** The name of an element or a socket. */
export function idOf(thing: object): number {
  if (!ids.has(thing)) ids.set(thing, newId());
  return ids.get(thing) as number;
}
