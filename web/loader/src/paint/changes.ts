// Finds which text a batch of DOM changes took away and which it put in, open shadow roots included.

import { guarded } from '../link.ts';

export type Changes = [removed: Map<Text, string>, added: Set<Text>];

/** Finding shadow roots means visiting every element, so a large page is searched over several frames. */
const ELEMENTS_PER_FRAME = 2000;

let observer: MutationObserver | undefined;
let unexplored: Element[] = [];

function observe(root: Node): void {
  observer?.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    characterDataOldValue: true,
  });
}

function eachText(node: Node, visit: (text: Text) => void): void {
  const { shadowRoot } = node as Element;
  if (node.nodeType === 3) visit(node as Text);
  if (shadowRoot) {
    observe(shadowRoot);
    eachText(shadowRoot, visit);
  }
  for (let child = node.firstChild; child; child = child.nextSibling) eachText(child, visit);
}

function summarise(records: MutationRecord[]): Changes {
  const [removed, added]: Changes = [new Map(), new Set()];
  // Text that came and went within the batch was never on the page.
  const remove = (text: Text, data = text.data): unknown => added.delete(text) || removed.set(text, data);
  for (const { target, oldValue, removedNodes, addedNodes } of records) {
    if (target.nodeType === 3) {
      remove(target as Text, oldValue ?? '');
      added.add(target as Text);
    }
    for (const node of removedNodes) eachText(node, remove);
    for (const node of addedNodes) eachText(node, (text) => added.add(text));
  }
  return [removed, added];
}

/** Goes on looking for shadow roots, from the end of the page, where chats and new messages are. */
export function explore(): void {
  for (let left = ELEMENTS_PER_FRAME; left-- && unexplored.length; ) {
    const element = unexplored.pop() as Element;
    if (element.shadowRoot) observe(element.shadowRoot);
    for (const parent of [element, element.shadowRoot]) {
      for (let child = parent?.firstElementChild; child; child = child.nextElementSibling)
        unexplored.push(child);
    }
  }
}

export function observeChanges(report: (changes: Changes) => void): void {
  observer = new MutationObserver(guarded((records) => report(summarise(records))));
  observe(document);
  unexplored = [document.documentElement];
  explore();
}

export function stopObserving(): void {
  observer?.disconnect();
  observer = undefined;
  unexplored = [];
}
