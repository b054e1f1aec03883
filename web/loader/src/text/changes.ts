// Finds which text the page has taken away and which it has put in, open shadow roots included.

export type Changes = [removed: Map<Text, string>, added: Set<Text>];

/** Finding shadow roots means visiting every element, so a large page is searched over several frames. */
const ELEMENTS_PER_FRAME = 2000;
/** A hidden tab gets no frame in which to take them. */
const RECORDS = 5000;

let observer: MutationObserver | undefined;
let records: MutationRecord[] = [];
let unexplored: Element[] = [];

function observe(root: Node): void {
  observer?.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    characterDataOldValue: true,
  });
}

/** Some pages add style sheets by the hundred. */
const isCode = (node: Node | null): boolean => /^(style|script|svg)$/i.test(`${node?.nodeName}`);

function eachText(node: Node, visit: (text: Text) => void): void {
  const { shadowRoot } = node as Element;
  if (isCode(node)) return;
  if (node.nodeType === 3) visit(node as Text);
  if (shadowRoot) {
    observe(shadowRoot);
    eachText(shadowRoot, visit);
  }
  for (let child = node.firstChild; child; child = child.nextSibling) eachText(child, visit);
}

/** Goes on looking for shadow roots, from the end of the page, where chats and new messages are. */
function explore(): void {
  for (let left = ELEMENTS_PER_FRAME; left-- && unexplored.length; ) {
    const element = unexplored.pop() as Element;
    if (element.shadowRoot) observe(element.shadowRoot);
    for (const parent of [element, element.shadowRoot]) {
      for (let child = parent?.firstElementChild; child; child = child.nextElementSibling)
        unexplored.push(child);
    }
  }
}

/** What has changed since the last call. */
export function takeChanges(): Changes {
  const [removed, added]: Changes = [new Map(), new Set()];
  // Text that came and went in between was never painted.
  const remove = (text: Text, data = text.data): unknown => added.delete(text) || removed.set(text, data);
  for (const { target, oldValue, removedNodes, addedNodes } of records.splice(0)) {
    if (isCode(target) || isCode(target.parentNode)) continue;
    if (target.nodeType === 3) {
      remove(target as Text, oldValue ?? '');
      added.add(target as Text);
    }
    for (const node of removedNodes) eachText(node, remove);
    for (const node of addedNodes) eachText(node, (text) => added.add(text));
  }
  explore();
  return [removed, added];
}

export function observeChanges(onChange: () => void): void {
  observer = new MutationObserver((more) => {
    records = records.concat(more).slice(-RECORDS);
    onChange();
  });
  observe(document);
  unexplored = [document.documentElement];
  explore();
}

export function stopObserving(): void {
  observer?.disconnect();
  observer = undefined;
  records = [];
  unexplored = [];
}
