// Keeps the probe's work from reaching the page.

interface Zoned {
  Zone?: { root?: { run?<Result>(action: () => Result): Result } };
}

/**
 * Wraps `action` so that nothing it throws reaches the page, and so that it runs outside the app's zone.
 * Inside, zone.js would have each of our timers and observers redraw the app, and so wake the observer again.
 */
export const guarded =
  <Args extends unknown[], Result>(action: (...args: Args) => Result) =>
  (...args: Args): Result | undefined => {
    try {
      const zone = (window as Zoned).Zone?.root;
      return zone?.run ? zone.run(() => action(...args)) : action(...args);
    } catch {}
  };

export function listen<E extends Event>(
  target: EventTarget,
  type: string,
  listener: (event: E) => unknown,
): void {
  target.addEventListener(type, guarded(listener) as EventListener, true);
}

let lastWarning: string | undefined;

export function warn(cause: unknown): void {
  if (lastWarning !== `${cause}`) console.warn('ttft is not measuring:', cause);
  lastWarning = `${cause}`;
}
