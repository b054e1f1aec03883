import type { VNode } from 'preact';
import { formatCount, formatShare, formatValue } from '../format';
import type { Report } from '../generated/api';
import { Card, Empty } from '../parts/card';

const BANDS = [
  { name: 'instant', title: 'Instant', upTo: 100, range: 'up to 0.1 s' },
  { name: 'good', title: 'Good', upTo: 500, range: 'up to 0.5 s' },
  { name: 'sluggish', title: 'Sluggish', upTo: 1_000, range: 'up to 1 s' },
  { name: 'slow', title: 'Slow', upTo: 10_000, range: 'up to 10 s' },
  { name: 'lost', title: 'Lost', upTo: Number.POSITIVE_INFINITY, range: 'longer, failed or left' },
];

export function Distribution({ report: { metric, total } }: { report: Report }): VNode {
  const { bands } = total;
  const bins = (total.histogram ?? []).filter(({ low }) => low > 0);
  // The axis is logarithmic, and on a warm connection most handshakes take no time.
  const zeros = total.histogram?.find(({ low }) => low === 0)?.count;
  const undrawn = zeros
    ? `${formatCount(zeros)} of ${formatCount(total.measured)} turns are at 0, and not drawn.`
    : undefined;
  const [first, last] = [bins[0], bins.at(-1)];
  if (!first || !last)
    return (
      <Card title="Distribution">
        <Empty>{undrawn}</Empty>
      </Card>
    );

  // A wait is drawn against all the bands, so that it is plain where it falls among them.
  const [least, most] = bands
    ? [Math.min(first.low, 50), Math.max(last.high, 20_000)]
    : [first.low, last.high];
  const at = (value: number): number => (100 * Math.log(value / least)) / Math.log(most / least);
  const tallest = Math.max(...bins.map(({ count, low, high }) => count / (at(high) - at(low))));
  const ticks = bands
    ? BANDS.slice(0, -1).map(({ upTo }) => upTo)
    : [0.15, 0.5, 0.85].map((share) => Number((least * (most / least) ** share).toPrecision(2)));
  return (
    <Card title={bands ? 'How the wait feels' : 'Distribution'} note={undrawn}>
      <div
        class="histogram"
        role="img"
        aria-label={`Histogram from ${formatValue(metric, first.low)} to ${formatValue(metric, last.high)}`}
      >
        {bins.map(({ low, high, count }) => (
          <i
            key={low}
            class={`shade-${bands ? BANDS.findIndex(({ upTo }) => (low + high) / 2 <= upTo) : 2}`}
            title={`${formatValue(metric, low)} to ${formatValue(metric, high)}: ${formatCount(count)} turns`}
            style={{
              left: `${at(low)}%`,
              width: `${at(high) - at(low)}%`,
              height: `${(100 * count) / (at(high) - at(low)) / tallest}%`,
            }}
          />
        ))}
        {ticks.map((tick) => (
          <span key={tick} style={{ left: `${at(tick)}%` }}>
            <small>{bands ? `${tick / 1000} s` : formatValue(metric, tick)}</small>
          </span>
        ))}
      </div>
      {bands && (
        <ul class="bands">
          {BANDS.map(({ name, title, range }, shade) => (
            <li key={name}>
              <i class={`shade-${shade}`} /> {title} <span class="note">{range}</span>{' '}
              <strong>{formatShare(bands[name])}</strong>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
