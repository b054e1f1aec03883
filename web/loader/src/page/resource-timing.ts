// Passes on the browser's own records of requests. An observer gets them even when the page's buffer is full.

import { guarded } from '../guard.ts';
import { clipUrl } from '../http.ts';
import { tell } from '../link.ts';

let observer: PerformanceObserver | undefined;

function report(entries: PerformanceEntryList): void {
  for (const entry of entries as PerformanceResourceTiming[]) {
    if (!/fetch|xml|other|event/.test(entry.initiatorType)) continue;
    // Across origins a page may be allowed to read either these or the header without the other.
    const metrics = entry.serverTiming?.map(
      ({ name, duration, description }) =>
        `${name};${duration ? `dur=${duration}` : ''};${description && `desc=${JSON.stringify(description)}`}`,
    );
    tell(
      'timing',
      [
        entry.startTime,
        entry.workerStart,
        entry.domainLookupStart,
        entry.domainLookupEnd,
        entry.connectStart,
        entry.secureConnectionStart,
        entry.connectEnd,
        entry.requestStart,
        entry.responseStart,
        entry.finalResponseHeadersStart,
        entry.nextHopProtocol,
        clipUrl(entry.name),
      ],
      `${metrics}`,
    );
  }
}

export function watchResourceTiming(): void {
  observer = new PerformanceObserver(guarded((list) => report(list.getEntries())));
  observer.observe({ type: 'resource' });
}

/** Reports what the observer would only get to later. */
export function takeResourceTiming(): void {
  report(observer?.takeRecords() ?? []);
}
