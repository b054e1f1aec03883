// zone.js runs a timer, listener, observer or promise in the zone in which it was set up. In the app's zone,
// each would have Angular check its views, and a view that this redraws would wake the probe again, for ever.

interface Zoned {
  Zone?: { root?: { run?<Result>(action: () => Result): Result } };
}

/** Runs `action` outside the app's zone. zone.js is looked up each time, since it may load after the probe. */
export function outsideZone<Result>(action: () => Result): Result {
  const root = (window as Zoned).Zone?.root;
  return root?.run ? root.run(action) : action();
}
