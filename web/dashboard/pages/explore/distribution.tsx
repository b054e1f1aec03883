import type { VNode } from 'preact';
import { logAxis, shareAxis } from '../../charts/axes';
import { Plot, Tip } from '../../charts/plot';
import { useLive } from '../../data/use-live';
import type { Bin, Report } from '../../generated/api';
import { Card, Empty, Loaded } from '../../parts/card';
import { barColumn, shareColumn, Table } from '../../parts/table';
import { useView } from '../../state/view';
import { formatCount, formatRange, formatShare, formatValue } from '../../words/format';
import { metricName } from '../../words/metrics';

const BANDS: Record<string, string> = {
  instant: 'Instant, up to 0.1 s',
  good: 'Good, up to 0.5 s',
  sluggish: 'Sluggish, up to 1 s',
  slow: 'Slow, up to 10 s',
  lost: 'Longer, failed or left',
};

export function Distribution(): VNode {
  const live = useLive<Report>(useView().report({ by: 'none', percentiles: '50', histogram: 'true' }));
  const bands = live.data?.total.bands;
  return (
    <Card title={bands ? 'How the wait feels' : 'Distribution'}>
      <Loaded live={live}>{(report) => <Histogram {...report} />}</Loaded>
      {bands && (
        <Table<string>
          label="How the wait feels"
          columns={[
            { title: 'Feels', value: (band) => BANDS[band] },
            barColumn((band) => bands[band], 1),
            shareColumn('Turns', (band) => bands[band]),
          ]}
          rows={Object.keys(BANDS)}
        />
      )}
    </Card>
  );
}

function Histogram({ metric, total: { histogram, measured } }: Report): VNode {
  const bins = (histogram ?? []).filter(({ low }) => low > 0);
  // The axis is logarithmic, and on a warm connection most handshakes take no time.
  const zeros = histogram?.find(({ low }) => low === 0)?.count;
  const undrawn = zeros
    ? `${formatCount(zeros)} of ${formatCount(measured)} turns are at 0, and not drawn.`
    : undefined;
  const [first, last] = [bins[0], bins.at(-1)];
  if (!first || !last) return <Empty>{undrawn}</Empty>;

  // Bins are of unlike widths on this axis, so each is drawn as the share that an eighth of a doubling would hold.
  const height = ({ low, high, count }: Bin): number => count / measured / (8 * Math.log2(high / low));
  const tip = (at: number): VNode => {
    const { low, high, count } = bins[at] as Bin;
    const title = formatRange(formatValue(metric, low), formatValue(metric, high));
    return <Tip title={title} rows={[['Turns', formatCount(count), formatShare(count / measured)]]} />;
  };
  return (
    <>
      <Plot
        label={`Histogram of ${metricName(metric)}, from ${formatValue(metric, first.low)} to ${formatValue(metric, last.high)}.`}
        xAxis={logAxis(metric, first.low / 1.5, last.high * 1.5)}
        yAxis={shareAxis(1.05 * Math.max(...bins.map(height)))}
        stops={bins.map(({ low, high }) => (low + high) / 2)}
        tip={tip}
      >
        {({ x, y, bottom }) =>
          bins.map((bin) => (
            <rect
              key={bin.low}
              class="bin"
              x={x(bin.low)}
              width={x(bin.high) - x(bin.low)}
              y={y(height(bin))}
              height={bottom - y(height(bin))}
            />
          ))
        }
      </Plot>
      {undrawn && <p class="note">{undrawn}</p>}
    </>
  );
}
