// Whether a user could see a node, given that they scroll to it.

/** Answers that hold for one frame, in which many nodes share their ancestors. */
export type Known = Map<Node, boolean>;

/** The parent in the tree that is rendered, which goes through slots and out of shadow roots. */
export const parentOf = (node: Node): Element | undefined =>
  (node as Element).assignedSlot ?? node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host;

/** Whether `node` is an element that hides its content, or is inside one. */
export function isConcealed(node: Node, known: Known): boolean {
  const parent = parentOf(node);
  if (!parent || node === document.body) return false;
  if (!known.has(node)) {
    const { opacity, overflow, contentVisibility, display } =
      node.nodeType === 1 ? getComputedStyle(node as Element) : ({} as CSSStyleDeclaration);
    // Collapsed panels have no height, and text for screen readers has one pixel.
    const isClipped =
      overflow !== 'visible' && (node as Element).clientHeight < 2 && !/^(inline|contents)$/.test(display);
    const isClosed = parent.matches('details:not([open])') && node.nodeName !== 'SUMMARY';
    known.set(
      node,
      isClosed ||
        isClipped ||
        opacity === '0' ||
        contentVisibility === 'hidden' ||
        isConcealed(parent, known),
    );
  }
  return known.get(node) as boolean;
}

export function isVisible(node: Node, known: Known = new Map()): boolean {
  const range = document.createRange();
  range.selectNode(node);
  return (
    range.getClientRects().length > 0 &&
    getComputedStyle(node instanceof Element ? node : (parentOf(node) as Element)).visibility === 'visible' &&
    !isConcealed(node, known)
  );
}
