// The page's own record of when things happened, which samples are compared with.

import { add, element } from './dom';

/** The paint of a change lies between these two times. */
export interface Change {
  after: number;
  before?: number;
}

export type Render = (text: string) => unknown;

declare global {
  interface Window {
    /** What the latest send's action returned. */
    finished?: unknown;
  }
}

/** Tests keep notes of their own here too. */
export const marks: { enter?: number; send?: number; token?: Change; [name: string]: unknown } = {};

/** Runs `action` when the user clicks or presses Enter, and notes when that was. */
export function onSend(action: () => unknown): void {
  element('#message').onkeydown = (event) => {
    if (event.key === 'Enter') marks.enter = event.timeStamp;
  };
  element('#send').onclick = (event) => {
    marks.send = marks.enter ?? event.timeStamp;
    window.finished = action();
  };
}

/** Notes, once, that the page has just been changed to show `name`. */
export function shown(name = 'token'): void {
  if (marks[name]) return;
  const change: Change = { after: performance.now() };
  marks[name] = change;
  requestAnimationFrame(() =>
    requestAnimationFrame(() => {
      change.before = performance.now();
    }),
  );
}

/** The two times of the change that showed `name`, counted from the send. Undefined until it is painted. */
export function sinceSend(name: string): [after: number, before: number] | undefined {
  const change = marks[name] as Change | undefined;
  if (!change?.before) return undefined;
  if (marks.send === undefined) throw new Error(`${name} was shown, but nothing was sent`);
  return [change.after - marks.send, change.before - marks.send];
}

/** A renderer that appends each token to a new paragraph. */
export function bubble(name?: string): Render {
  const paragraph = add();
  return (text) => {
    paragraph.append(text);
    shown(name);
  };
}
