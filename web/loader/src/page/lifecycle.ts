// Reports when the tab is hidden and when the page goes.

import * as probe from '#probe';
import { listen, now, tell } from '../link.ts';
import { takeResourceTiming } from './resource-timing.ts';

function reportVisibility(): void {
  const [time, isHidden] = [now(), document.hidden];
  takeResourceTiming();
  tell(() => probe.visibility(time, isHidden));
}

/** Reports the tab's state now, and from the `first` call on whenever it changes. */
export function watchLifecycle(first: boolean): void {
  reportVisibility();
  if (!first) return;
  listen(window, 'visibilitychange', reportVisibility);
  listen(window, 'pageshow', reportVisibility);
  // Not `unload`, which would keep the page out of the back/forward cache.
  listen(window, 'beforeunload', () => {
    const time = now();
    tell(() => probe.unloading(time));
  });
  listen(window, 'pagehide', () => {
    const time = now();
    takeResourceTiming();
    tell(() => probe.leave(time));
  });
}
