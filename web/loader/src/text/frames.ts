// Runs code at the moment a frame is laid out and goes to be painted, and times its drawing.
//
// An animation frame is too early, since the page's own callbacks may follow and change the text, or
// block. Resize observers run after all of those and after layout, where visibility is free to check.

import { guarded } from '../guard.ts';
import { now } from '../link.ts';

/** Gets the frame's time, and says whether to run in the next frame too. */
type Task = (time: number) => boolean;

/** Any longer, and the page's own tasks have more likely come between. */
const LONGEST_DRAWING = 8;

const tasks = new Set<Task>();
let observer: ResizeObserver | undefined;
let isRequested = false;

const run = guarded(() => {
  const time = now();
  observer?.disconnect();
  for (const task of tasks) if (!guarded(task)(time)) tasks.delete(task);
  isRequested = false;
  if (tasks.size) request();
});

function request(): void {
  if (isRequested) return;
  isRequested = true;
  // Observing always gives one notice. Doing it here, and never within another observer's callback,
  // cannot cause the "ResizeObserver loop" error.
  requestAnimationFrame(() => {
    observer ??= new ResizeObserver(run);
    observer.observe(document.documentElement);
  });
}

export function eachFrame(task: Task): void {
  tasks.add(task);
  request();
}

/** Gives `report` the time at which the browser has drawn the frame that it `laidOut` just now. */
export function whenDrawn(report: (time: number) => void, laidOut: number): void {
  setTimeout(guarded(() => report(Math.min(now(), laidOut + LONGEST_DRAWING))));
}

/** Gives `report` the time of the next frame. */
export function afterPaint(report: (time: number) => void): void {
  eachFrame((time) => {
    whenDrawn(report, time);
    return false;
  });
}
