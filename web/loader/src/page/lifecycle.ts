// Reports when the tab is hidden and when the page goes.

import { listen } from '../guard.ts';
import { tell } from '../link.ts';
import { takeResourceTiming } from './resource-timing.ts';

export function reportVisibility(): void {
  takeResourceTiming();
  tell('visibility', [document.hidden]);
}

export function watchLifecycle(): void {
  listen(window, 'visibilitychange', reportVisibility);
  listen(window, 'pageshow', reportVisibility);
  // Not `unload`, which would keep the page out of the back/forward cache.
  listen(window, 'beforeunload', () => tell('unloading', []));
  listen(window, 'pagehide', () => {
    takeResourceTiming();
    tell('leave', []);
  });
}
