// Runs code at the moment a frame is laid out and goes to be painted.
//
// An animation frame is too early, since the page's own callbacks may follow and change the text, or
// block. Resize observers run after all of those and after layout, where visibility is free to check.

import { guarded, now } from '../link.ts';

/** Gets the frame's time, and says whether to run in the next frame too. */
type Task = (time: number) => boolean;

const tasks = new Set<Task>();
let observer: ResizeObserver | undefined;
let isRequested = false;

function run(): void {
  const time = now();
  observer?.disconnect();
  for (const task of tasks) if (!guarded(task)(time)) tasks.delete(task);
  isRequested = false;
  if (tasks.size) request();
}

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
