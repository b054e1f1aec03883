// Times the first paint of a word that the harness knows beforehand. It shares nothing with the probe.

/** Times are on the page's clock. */
export interface Sighting {
  sent?: number;
  /** The main thread finished the first frame in which the word was visible. */
  frameDone?: number;
  /** Chromium's own time for that frame. It gives none in shadow roots, nor for a reused or replaced block. */
  rendered?: number;
}

declare global {
  var witness: { watch(word?: string): void; sighting: Sighting };
}

interface ElementTiming extends PerformanceEntry {
  identifier: string;
  paintTime: number;
  renderTime: number;
}

function rootsFrom(root: Document | ShadowRoot): (Document | ShadowRoot)[] {
  const hosts = [...root.querySelectorAll('*')];
  return [root, ...hosts.flatMap(({ shadowRoot }) => (shadowRoot ? rootsFrom(shadowRoot) : []))];
}

function elementsWith(word: string, root: Node): Element[] {
  const found: Element[] = [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    if (text.parentElement && text.nodeValue?.includes(word)) found.push(text.parentElement);
  }
  return found;
}

function isVisible(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  // Copies for screen readers are one pixel in size.
  const hasRoom = width > 1 && height > 1;
  return hasRoom && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

/** Element Timing credits text to the block that contains it. */
function blockOf(element: Element): Element {
  const isInline = ['inline', 'contents'].includes(getComputedStyle(element).display);
  return isInline && element.parentElement ? blockOf(element.parentElement) : element;
}

/** A new ResizeObserver reports after a frame's animation callbacks and layout, when its content is settled. */
function beforePaint(callback: () => void): void {
  const observer = new ResizeObserver(() => {
    observer.disconnect();
    callback();
  });
  observer.observe(document.documentElement);
}

function timeThisFrame(word: string, element: Element, sighting: Sighting): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    sighting.frameDone = performance.now();
  };
  port2.postMessage(null);

  blockOf(element).setAttribute('elementtiming', word);
  new PerformanceObserver((list, observer) => {
    const entry = (list.getEntries() as ElementTiming[]).find(({ identifier }) => identifier === word);
    if (!entry) return;
    observer.disconnect();
    const isOfLaterFrame = entry.paintTime > (sighting.frameDone ?? Number.POSITIVE_INFINITY);
    if (!isOfLaterFrame) sighting.rendered = entry.renderTime;
  }).observe({ type: 'element' });
}

function watchFor(word: string, sighting: Sighting): void {
  const roots = rootsFrom(document);
  const holders = (): Element[] => roots.flatMap((root) => elementsWith(word, root));
  const lookInEachFrame = (): void =>
    beforePaint(() => {
      const shown = holders().find(isVisible);
      if (shown) timeThisFrame(word, shown, sighting);
      else requestAnimationFrame(lookInEachFrame);
    });
  const changes = new MutationObserver(() => {
    if (holders().length === 0) return;
    changes.disconnect();
    lookInEachFrame();
  });
  for (const root of roots) changes.observe(root, { subtree: true, childList: true, characterData: true });
}

function noteSend(event: Event): void {
  const isSend = !(event instanceof KeyboardEvent) || event.key === 'Enter';
  if (event.isTrusted && isSend) witness.sighting.sent ??= event.timeStamp;
}

globalThis.witness = {
  sighting: {},
  watch(word) {
    witness.sighting = {};
    if (word) watchFor(word, witness.sighting);
  },
};
addEventListener('keydown', noteSend, true);
addEventListener('click', noteSend, true);
