import type { VNode } from 'preact';
import { formatTime, formatValue } from '../format';
import type { Report } from '../generated/api';
import { metricName } from '../metrics';
import { Empty, Loaded } from '../parts/card';
import { Chart, type Mark, percentileLines } from '../parts/chart';
import { type Live, pauseByVolume, useLive } from '../use-live';
import { useView } from '../view';

const INTERVAL_MINUTES = [1, 5, 30, 60, 180, 360, 720, 1440, 10_080];
const MOST_POINTS = 100;

export function useTrend(): Live<Report> {
  const view = useView();
  const minutes = INTERVAL_MINUTES.find((length) => view.lengthMs / (length * 60_000) <= MOST_POINTS);
  const interval = minutes ? (minutes < 1440 ? `${minutes}m` : `${minutes / 1440}d`) : '1mo';
  const { timeZone: timezone } = Intl.DateTimeFormat().resolvedOptions();
  return useLive(
    view.report({ by: 'release', limit: '20', interval, timezone, percentiles: '50,95,99' }),
    pauseByVolume,
  );
}

/** Each release where it first shows. Those that were there when the samples begin are not news. */
function releaseMarks({ groups, total }: Report): Mark[] {
  const firstBusy = total.series?.find(({ samples }) => samples > 0)?.time;
  return groups.flatMap(({ key, series }) => {
    const time = series?.find(({ samples }) => samples > 0)?.time;
    return key?.release && time && time !== firstBusy
      ? [{ x: Date.parse(time) / 1000, label: key.release }]
      : [];
  });
}

export function Trend({ live }: { live: Live<Report> }): VNode {
  return (
    <Loaded live={live}>
      {(report) => {
        if (report.total.measured === 0) return <Empty>There is nothing to draw yet.</Empty>;
        const series = report.total.series ?? [];
        const marks = releaseMarks(report);
        const releases = marks
          .map(({ x, label }) => ` Release ${label} from ${formatTime(x * 1000)}.`)
          .join('');
        return (
          <Chart
            label={`${metricName(report.metric)} over time.${releases}`}
            xs={series.map(({ time }) => Date.parse(time) / 1000)}
            lines={percentileLines(series)}
            format={(value) => formatValue(report.metric, value)}
            marks={marks}
          />
        );
      }}
    </Loaded>
  );
}
