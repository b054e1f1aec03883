// Notes the clicks, taps and Enter keys that may send a message.

import * as probe from '#probe';
import { listen, tell } from '../link.ts';
import { watchFeedback } from './feedback.ts';

export function watchInput(): void {
  let isEnterDown = false;
  const note = (event: Event): void => {
    if (!event.isTrusted) return;
    tell((handled) => probe.input(event.timeStamp, handled));
    watchFeedback(event);
  };
  listen(window, 'keydown', (event: KeyboardEvent) => {
    // In Chinese and Japanese, Enter also confirms a word.
    isEnterDown = event.key === 'Enter' && !event.isComposing;
    if (isEnterDown) note(event);
  });
  listen(window, 'keyup', () => {
    isEnterDown = false;
  });
  listen(window, 'click', (event: MouseEvent) => {
    // Enter in a form makes a click of its own, which is later than the key.
    if (event.detail || !isEnterDown) note(event);
  });
}
