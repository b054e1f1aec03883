// The app's handle on a turn.

import * as probe from '#probe';
import { guarded, isLoaded, options, put, tell } from './link.ts';
import { afterPaint } from './paint/watch.ts';
import { received } from './transports/chunks.ts';
import { ABORTED, beginManual, DONE, end, FAILED, latestChat } from './transports/request.ts';
import type { Labels, Turn } from './types.ts';

/** Labels turn `id`, or with 0 all later turns. */
export function label(id: number, labels?: Labels, areTags = false): void {
  for (const [name, value] of Object.entries(labels ?? {})) {
    const text = `${value ?? ''}`;
    if (name === 'tags' && !areTags) label(id, value as Labels, true);
    else if (value !== undefined) tell(() => probe.label(id, put(name), put(text, 1), areTags));
  }
}

const handle = (id: number): Turn => ({
  feed: (chunk) => received(id, chunk),
  token: (text, kind) => received(id, text, kind === 'reasoning' ? 1 : kind === 'tool' ? 2 : 0),
  feedback: guarded(() => afterPaint((time) => probe.feedback(id, time))),
  rendered: guarded(() => afterPaint((time) => probe.appPainted(id, time))),
  label: guarded((labels) => label(id, labels)),
  end: () => end(id, DONE),
  fail: () => end(id, FAILED),
  abort: () => end(id, ABORTED),
});

export function startTurn(labels?: Labels): Turn {
  const turn = handle(beginManual());
  if (labels) turn.label(labels);
  return turn;
}

export function currentTurn(): Turn | undefined {
  const id = options && (isLoaded ? probe.current() : latestChat);
  return id ? handle(id) : undefined;
}
