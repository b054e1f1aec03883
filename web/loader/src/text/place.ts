// Where on the page a text stands.

import { type Facts, idOf } from '../facts.ts';
import { session } from '../link.ts';
import { parentOf } from './visible.ts';

const NO_CONTENT = 'button,summary,[role=button],[role=status],[role=alert],[role=timer],[role=progressbar]';
/** What Markdown is made of. */
const PROSE = 'p,h1,h2,h3,h4,h5,h6,li,ul,ol,pre,blockquote';

/** The nearest of `element` and its ancestors that passes `test`, or else the outermost. */
function climb(element: Element, test: (element: Element) => boolean): Element {
  const parent = parentOf(element);
  return test(element) || !parent ? element : climb(parent, test);
}

/** The element in whose lines a text runs. */
export const blockOf = (text: Text): Element =>
  climb(
    parentOf(text) as Element,
    (element) => element.matches(NO_CONTENT) || !/^(inline|contents)/.test(getComputedStyle(element).display),
  );

function roleOf(block: Element, text: Text): string {
  const target = session?.target;
  if (target && !climb(parentOf(text) ?? block, (element) => element.matches(target)).matches(target))
    return 'outside';
  const marked = block.closest(`a,${NO_CONTENT}`);
  return marked
    ? (/status|alert/.exec(`${marked.getAttribute('role')}`)?.[0] ?? 'control')
    : /^h\d/.test(block.localName)
      ? 'heading'
      : '';
}

export function placeOf(block: Element, text: Text): Facts['text'] {
  const container = climb(block, (element) => element !== block && !element.matches(PROSE));
  const { left, right } = block.getBoundingClientRect();
  // A container's later classes tend to be states, such as "streaming".
  const look = `${container.classList[0]} ${block.matches(PROSE) || block.localName} ${[...block.classList]}`;
  return [idOf(block), idOf(container), look, roleOf(block, text), left, right];
}
