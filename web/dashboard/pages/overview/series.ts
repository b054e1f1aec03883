// The reports that the chart of the period is drawn from.

import type { Moment } from '../../charts/marks';
import { BY_VOLUME, type Live, SELDOM, useLive } from '../../data/use-live';
import type { Report } from '../../generated/api';
import type { Changes } from '../../state/address';
import { MINUTE_MS } from '../../state/period';
import { useView, type View } from '../../state/view';
import { groupingOf } from '../../words/dimensions';
import { typicalAndTail } from '../../words/metrics';
import { timeZone } from '../../words/times';

const INTERVAL_MINUTES = [1, 5, 15, 30, 60, 120, 240, 480, 720, 1440, 10_080];
const MOST_POINTS = 100;
const MOST_RELEASES = '20';
const MOST_LINES = '5';

function intervalOf({ period }: View): string {
  const minutes = INTERVAL_MINUTES.find((length) => period.lengthMs / (length * MINUTE_MS) <= MOST_POINTS);
  return minutes ? (minutes < 1440 ? `${minutes}m` : `${minutes / 1440}d`) : '1mo';
}

function seriesPath(view: View, changes: Changes): string {
  const percentiles = typicalAndTail(view.metric);
  return view.report({ interval: intervalOf(view), timezone: timeZone(), percentiles, ...changes });
}

/** All turns together, and by release. */
export function useSeries(): Live<Report> {
  const view = useView();
  const heatmap = view.query.get('chart') === 'heatmap' ? 'true' : null;
  return useLive(seriesPath(view, { by: 'release', limit: MOST_RELEASES, heatmap }), BY_VOLUME);
}

export function useSplitSeries(by: string): Live<Report> {
  const view = useView();
  return useLive(by !== '' && seriesPath(view, { by: groupingOf(by), limit: MOST_LINES }), BY_VOLUME);
}

/** The start of each interval, and then the end of the last. */
export function edgesOf({ total, to }: Report): number[] {
  const starts = (total.series ?? []).map(({ time }) => Date.parse(time));
  const [before, last = 0] = [starts.at(-2), starts.at(-1)];
  return [...starts, Math.max(Date.parse(to), before === undefined ? 0 : 2 * last - before)];
}

/** Each release where it first shows. One that the period before had, or the first turns have, is not news. */
export function useReleases({ groups, total }: Report): Moment[] {
  const view = useView();
  const firstBusy = total.series?.find(({ samples }) => samples > 0)?.time;
  const firsts = groups.flatMap(({ key, series }) => {
    const time = series?.find(({ samples }) => samples > 0)?.time;
    return key?.release && time && time !== firstBusy ? [{ release: key.release, time }] : [];
  });
  const asked = { by: 'release', percentiles: '50' };
  const path = firsts.length > 0 && view.path('report', { ...asked, ...view.period.before });
  const before = useLive<Report>(path, { ...SELDOM, key: `before ${view.path('report', asked)}` }).data;
  return firsts
    .filter(({ release }) => before?.groups.every(({ key }) => key?.release !== release))
    .map(({ release, time }) => ({
      at: Date.parse(time),
      label: `Release ${release.replace(/^([\da-f]{7})[\da-f]{33}$/, '$1')}`,
    }));
}
