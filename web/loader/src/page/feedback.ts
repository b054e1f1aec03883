// Looks for the app's sign of work. It comes before anything shows that a turn has begun, so each
// input and each request that could send a message starts a search.

import { isListening } from '../attention.ts';
import { session, tell } from '../link.ts';
import { eachFrame, whenDrawn } from '../text/frames.ts';
import { isVisible } from '../text/visible.ts';

/** The sign is often in the same shadow tree as the button. */
let root: ParentNode | undefined;
let earlier: Element[] = [];

const signs = (selector: string): Element[] =>
  [document, root]
    .flatMap((scope) => [...(scope?.querySelectorAll(selector) ?? [])])
    .filter((sign) => isVisible(sign));

function search(time: number): boolean {
  const shown = session?.feedback ? signs(session.feedback) : [];
  const isNew = shown.some((sign) => !earlier.includes(sign));
  earlier = shown;
  if (isNew) whenDrawn((drawn) => tell('feedback', [], '', drawn), time);
  return !isNew && isListening;
}

/** `origin` is where the user has clicked or typed. */
export function watchFeedback(origin?: Node): void {
  if (!session?.feedback) return;
  // Without an input, a sign that the app put up just before its request has not been painted yet.
  if (origin) {
    root = origin.getRootNode() as ParentNode;
    earlier = signs(session.feedback);
  }
  eachFrame(search);
}
