// Reports, frame by frame, the visible text that is new to the page since the watch began.

import type { Facts } from '../facts.ts';
import { guarded } from '../guard.ts';
import { hold, now, tell } from '../link.ts';
import { type Changes, observeChanges, stopObserving, takeChanges } from './changes.ts';
import { draft, field } from './field.ts';
import { eachFrame, whenDrawn } from './frames.ts';
import { blockOf, placeOf } from './place.ts';
import { isConcealed, isVisible, type Known } from './visible.ts';

/** Of a page that is rendered anew, and of a long reply, the end matters. */
const NODES = 400;
const BLOCK_TEXT = 4000;
/** Each is looked at in every frame, in case it is revealed. */
const UNSEEN_NODES = 40;
/** Reading every frame of a streaming reply would add half to the page's own work. */
const REST = 50;
/** The core may take what follows it for the start of a reply. */
const NODE_BOUNDARY = '\x1f';

interface Fresh {
  /** How much of the node's text was on the page before, as in a transcript that is added to. */
  old: number;
  /** Known once the node has been visible. */
  block?: Element;
}

/** A block's new text, and one of its nodes. */
type Shown = Map<Element, [text: string, node: Text]>;

const fresh = new Map<Text, Fresh>();
let shown: Shown = new Map();
let isWatching = false;
let isEager = false;
let isResting = false;
/** When the page last changed, if that was during a rest. */
let changedAt = 0;
let typed = '';
/** What the field held when the watch began, or since. */
let lastTyped = '';

/** Follows the nodes that bring new text. What is back as it was has only been rendered again. */
function follow([removed, added]: Changes): void {
  const departed = [...removed]
    .map(([node, text]) => text.slice(0, fresh.get(node)?.old))
    // A message that moves from its field to the conversation is new there.
    .filter((text) => !lastTyped.includes(text));
  for (const node of [...added].filter(({ data }) => data.trim()).slice(-NODES)) {
    const { data } = node;
    if (node.parentElement?.isContentEditable || field?.contains(node)) continue;
    const same = departed.lastIndexOf(data);
    const before = data.includes('\n') ? departed.find((old) => data.startsWith(old)) : '';
    if (same < 0) fresh.set(node, { old: (before ?? '').lastIndexOf('\n') + 1 });
    else departed.splice(same, 1);
  }
  for (const node of fresh.keys()) if (!node.isConnected || fresh.size > NODES) fresh.delete(node);
}

function read(known: Known): Shown {
  const blocks: Shown = new Map();
  for (const [node, { old, block }] of fresh) {
    if (!block) continue;
    const before = blocks.get(block)?.[0];
    const boundary = node.previousSibling?.nodeName === 'BR' ? '\n' : NODE_BOUNDARY;
    blocks.set(block, [(before ? before + boundary : '') + node.data.slice(old), node]);
  }
  for (const [block, [text]] of blocks) {
    // A preview of what is being typed grows as a reply does.
    if (text === typed || !block.getClientRects().length || isConcealed(block, known)) blocks.delete(block);
  }
  return blocks;
}

function check(time: number): boolean {
  const changes = takeChanges();
  const known: Known = new Map();
  const typedBefore = typed;
  typed = draft();
  lastTyped = typed || lastTyped;
  let hasChanged = changes[0].size + changes[1].size > 0 || typed !== typedBefore;
  if (hasChanged) follow(changes);
  const unseen: Text[] = [];
  for (const [node, entry] of fresh) {
    if (entry.block) continue;
    if (isVisible(node, known)) {
      entry.block = blockOf(node);
      hasChanged = true;
    } else unseen.push(node);
  }
  for (const node of unseen.slice(0, -UNSEEN_NODES)) fresh.delete(node);
  if (hasChanged) report(read(known), changedAt || time);
  changedAt = 0;
  if (hasChanged && !isEager) {
    isResting = true;
    setTimeout(endRest, REST);
  }
  return isWatching && isEager;
}

function report(next: Shown, time: number): void {
  const news: [Facts['text'], string][] = [];
  for (const [block, [, node]] of new Map([...shown, ...next])) {
    const text = next.get(block)?.[0] ?? '';
    if (text !== shown.get(block)?.[0]) news.push([placeOf(block, node), text.slice(-BLOCK_TEXT)]);
  }
  shown = next;
  if (!news.length) return;
  whenDrawn((drawn) => {
    for (const [place, text] of news) hold('text', place, text, drawn);
    tell('frame', [], '', drawn);
  }, time);
}

const endRest = guarded(() => {
  isResting = false;
  if (isWatching) eachFrame(check);
});

const onChange = guarded(() => {
  changedAt = isResting && !isEager ? now() : 0;
  if (!changedAt) eachFrame(check);
});

/** A change that the page makes in an animation frame is seen a frame late, unless each is looked at. */
export function watchText(shouldWatch: boolean, isEachFrame: boolean): void {
  isEager = isEachFrame;
  if (shouldWatch && isEager) eachFrame(check);
  if (shouldWatch === isWatching) return;
  isWatching = shouldWatch;
  if (isWatching) {
    lastTyped = draft();
    observeChanges(onChange);
  } else {
    stopObserving();
    changedAt = 0;
    fresh.clear();
    shown.clear();
  }
}
