// Reports the clicks, taps and Enter keys that may send a message.

import { expectTurn, isListening, listenFor } from '../attention.ts';
import { newId } from '../facts.ts';
import { listen } from '../guard.ts';
import { now, session, tell } from '../link.ts';
import { draft, field, fieldId, turnTo } from '../text/field.ts';
import { eachFrame } from '../text/frames.ts';
import { latest } from '../transports/call.ts';
import { watchFeedback } from './feedback.ts';

/** How long the core waits for a click to have an effect. */
const PATIENCE = 2000;
/** On a busy machine a field has been seen to keep its text for over a second. */
const EMPTYING = 5000;
/** Enough of a message or a label to know it again. */
const QUOTE = 500;

/** Whether the user has ever sent, or tried to send, text from this page. */
export let hasTyped = false;
let emptyBy = 0;

const origin = (event: Event): HTMLElement => event.composedPath()[0] as HTMLElement;

function awaitEmptying(time: number): boolean {
  const isEmpty = !draft();
  if (isEmpty) tell('emptied', []);
  return !isEmpty && isListening && time < emptyBy;
}

function report(event: Event): void {
  if (!event.isTrusted || !session) return;
  latest.trace = '';
  const text = draft();
  const box = field?.isConnected ? field.getBoundingClientRect() : undefined;
  const label = (): string => (origin(event).closest('button,a,[role=button]') ?? origin(event)).textContent;
  if (text) {
    hasTyped = true;
    emptyBy = now() + EMPTYING;
    expectTurn();
    eachFrame(awaitEmptying);
  }
  listenFor(PATIENCE);
  const lag = now() - event.timeStamp;
  tell(
    'input',
    [newId(), lag, text ? fieldId : undefined, box?.left, box?.right],
    (text || label()).slice(0, QUOTE),
  );
  watchFeedback(origin(event));
}

export function watchInput(): void {
  let isEnterDown = false;
  // A field that had the focus before the probe loaded is found when it is typed in.
  for (const type of ['focusin', 'input']) {
    listen(window, type, (event) => {
      turnTo(origin(event));
      if (field) session?.load();
    });
  }
  listen(window, 'keydown', (event: KeyboardEvent) => {
    // In Chinese and Japanese, Enter also confirms a word.
    isEnterDown = event.key === 'Enter' && !event.isComposing;
    if (isEnterDown && !event.repeat) report(event);
  });
  listen(window, 'keyup', () => {
    isEnterDown = false;
  });
  listen(window, 'click', (event: MouseEvent) => {
    // Enter in a form makes a click of its own, which is later than the key.
    if ((event.detail || !isEnterDown) && !field?.contains(origin(event))) report(event);
  });
}
