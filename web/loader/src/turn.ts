// The app's handle on a turn.

import { expectTurn } from './attention.ts';
import { type Ending, newId } from './facts.ts';
import { guarded } from './guard.ts';
import { core, flush, hold, session, tell } from './link.ts';
import { watchFeedback } from './page/feedback.ts';
import { afterPaint } from './text/frames.ts';
import { latest, received } from './transports/call.ts';
import type { Labels, Turn } from './types.ts';

/** Labels a turn, or else all later turns. */
export function label(turn: number | undefined, labels?: Labels, areTags = false): void {
  for (const [name, value] of Object.entries(labels ?? {})) {
    if (name === 'tags' && !areTags) label(turn, value as Labels, true);
    else if (value !== undefined) hold('label', [turn, areTags, name], `${value ?? ''}`);
  }
}

function handle(id: number): Turn {
  const close = (ending: Ending) =>
    guarded(() => {
      if (latest.chat === id) latest.chat = 0;
      tell('close', [id, ending]);
    });
  const painted = (name: 'feedback' | 'rendered') =>
    guarded(() => session && afterPaint((time) => tell(name, [id], '', time)));
  return {
    feed: (chunk) => received({ id, transport: 'app' }, chunk),
    token: guarded((text, kind) => hold('token', [id, kind], `${text ?? ''}`)),
    feedback: painted('feedback'),
    rendered: painted('rendered'),
    label: guarded((labels) => label(id, labels)),
    end: close('done'),
    fail: close('failed'),
    abort: close('aborted'),
  };
}

export function startTurn(labels?: Labels): Turn {
  latest.chat = newId();
  const turn = handle(latest.chat);
  expectTurn();
  watchFeedback();
  tell('turn', [latest.chat]);
  turn.label(labels ?? {});
  return turn;
}

export function currentTurn(): Turn | undefined {
  flush();
  const id = session && (core ? core.current() : latest.chat);
  return id ? handle(id) : undefined;
}
