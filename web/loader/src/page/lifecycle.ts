// Reports when the tab is hidden and when the page goes.

import * as probe from '#probe';
import { listen, tell } from '../link.ts';
import { takeResourceTiming } from './resource-timing.ts';

function reportVisibility(): void {
  const { hidden } = document;
  takeResourceTiming();
  tell((time) => probe.hidden(hidden ? time : 0), 0, hidden);
}

/** Reports the tab's state now, and from the `first` call on whenever it changes. */
export function watchLifecycle(first: boolean): void {
  reportVisibility();
  if (!first) return;
  listen(window, 'visibilitychange', reportVisibility);
  listen(window, 'pageshow', reportVisibility);
  // Not `unload`, which would keep the page out of the back/forward cache.
  listen(window, 'beforeunload', () => tell((time) => probe.unloading(time)));
  listen(window, 'pagehide', () => {
    takeResourceTiming();
    tell((time) => probe.leave(time), 0, true);
  });
}
