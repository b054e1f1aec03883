/** The parent in the tree that is rendered, which goes through slots and out of shadow roots. */
export const parentOf = (node: Node): Element | undefined =>
  (node as Element).assignedSlot ?? node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host;

/** Whether a user could see `node`, given that they scroll to it. */
export function isVisible(node: Node): boolean {
  const range = document.createRange();
  range.selectNode(node);
  if (!range.getClientRects().length) return false;
  let child = node;
  let element = node instanceof Element ? node : parentOf(node);
  if (element && getComputedStyle(element).visibility !== 'visible') return false;
  for (; element && element !== document.body; child = element, element = parentOf(element)) {
    const { opacity, overflow, contentVisibility, display } = getComputedStyle(element);
    const isClosed = element.matches('details:not([open])') && child.nodeName !== 'SUMMARY';
    // Collapsed panels have no height, and text for screen readers has one pixel.
    const isClipped =
      overflow !== 'visible' && element.clientHeight < 2 && !/^(inline|contents)$/.test(display);
    if (isClosed || isClipped || opacity === '0' || contentVisibility === 'hidden') return false;
  }
  return true;
}
