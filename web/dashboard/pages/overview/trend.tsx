import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { PercentileLines, percentileLegend, percentileTips, valuesOf } from '../../charts/along';
import { logAxis, metricAxis, timeAxis } from '../../charts/axes';
import { Legend, Line, Moments, Objective } from '../../charts/marks';
import { type Frame, Plot, Tip } from '../../charts/plot';
import type { Live } from '../../data/use-live';
import type { Explanation, Point, Report } from '../../generated/api';
import { Loaded } from '../../parts/card';
import { Link, Tabs } from '../../parts/link';
import { DimensionPicker } from '../../parts/pickers';
import { go } from '../../state/address';
import { iso } from '../../state/period';
import { useView } from '../../state/view';
import { keyName } from '../../words/dimensions';
import { limitOf, lost } from '../../words/figures';
import { formatCount, formatShare, formatValue } from '../../words/format';
import { metricName, moreIs, tailOf } from '../../words/metrics';
import { formatStretch, formatTime } from '../../words/times';
import { Heatmap, heatRange, Shade, VOLUME_HEIGHT, Volume } from './layers';
import { edgesOf, useReleases, useSplitSeries } from './series';

/** An objective further above the values than this would flatten them. */
const MOST_HEADROOM = 5;

type Stretch = { from: number; to: number; isDone: boolean };

export function Trend({ whole, explanation }: { whole: Live<Report>; explanation?: Explanation }): VNode {
  const view = useView();
  const isHeatmap = view.query.get('chart') === 'heatmap';
  const by = isHeatmap ? '' : (view.query.get('split') ?? '');
  const percentile = view.query.get('p') === 'p50' ? 'p50' : tailOf(view.metric);
  const split = useSplitSeries(by);
  const live = by && !split.data ? split : whole;
  return (
    <div class="trend">
      <div class="row end">
        {by && (
          <Tabs
            label="Percentile"
            names={{ p50: 'Typical', [tailOf(view.metric)]: '1 in 20' }}
            current={percentile}
            hrefOf={(p) => view.href({ p })}
          />
        )}
        <DimensionPicker
          label="Split by"
          none="Split by…"
          value={by}
          onPick={(it) => go(view.href({ split: it || null, chart: null }))}
        />
        <Tabs
          label="Chart"
          class="segments"
          names={{ lines: 'Lines', heatmap: 'Heatmap' }}
          current={isHeatmap ? 'heatmap' : 'lines'}
          hrefOf={(chart) => view.href({ chart })}
        />
      </div>
      <Loaded live={live}>
        {(report) => (
          <Chart
            key={view.period.name}
            report={report}
            split={split.data}
            percentile={percentile}
            isHeatmap={isHeatmap}
            explanation={explanation}
          />
        )}
      </Loaded>
    </div>
  );
}

interface Props {
  report: Report;
  split?: Report;
  /** Of the split's lines. */
  percentile: string;
  isHeatmap: boolean;
  explanation?: Explanation;
}

function Chart({ report, split, percentile, isHeatmap, explanation }: Props): VNode {
  const view = useView();
  const [stretch, setStretch] = useState<Stretch>();
  const releases = useReleases(report);
  const { metric } = report;
  const [points, edges] = [report.total.series ?? [], edgesOf(report)];
  const xs = points.map((_, at) => ((edges[at] ?? 0) + (edges[at + 1] ?? 0)) / 2);
  // The two reports are read at different moments, so their points are matched by time.
  const lines = (split?.groups ?? []).map(({ key, series }, at) => ({
    name: keyName(split?.by[0] ?? '', key),
    look: `series-${at}`,
    ys: points.map(
      ({ time }) => series?.find((point) => point.time === time)?.percentiles[percentile]?.value,
    ),
  }));
  const values = split
    ? lines.flatMap(({ ys }) => ys)
    : [...valuesOf(points, 'p50'), ...valuesOf(points, tailOf(metric))];
  const limit = limitOf(report.objectives, metric, view.filters);
  const isNear = (limit ?? 0) <= MOST_HEADROOM * (Math.max(...values.map((value) => value ?? 0)) || Infinity);
  const yAxis = isHeatmap
    ? logAxis(metric, ...heatRange(points))
    : metricAxis(metric, [...values, isNear ? limit : 0]);
  const limitShare = limit === undefined ? Number.NaN : yAxis.share(limit);
  const objective = `Objective ${formatValue(metric, limit)}`;
  const showsLimit = limitShare >= 0 && limitShare <= 1;

  function tip(at: number): VNode {
    const point = points[at] as Point;
    const own = lines.map(({ name, ys }): [string, string] => [name, formatValue(metric, ys[at])]);
    const rows = split ? own : percentileTips(metric, point);
    return (
      <Tip
        title={formatStretch(edges[at] ?? 0, edges[at + 1]).replace('From ', '')}
        rows={[
          ...rows,
          ['Turns', formatCount(point.estimated_turns), point.partial ? 'in part of this time' : ''],
          ['Failed or gave up', formatShare(lost(metric, point) / point.samples)],
        ]}
      />
    );
  }

  const [askedFrom, askedTo] = ['at_from', 'at_to'].map((name) => Date.parse(view.query.get(name) ?? ''));
  const asked = askedFrom ? { from: askedFrom, to: askedTo || Date.now() } : undefined;
  const chosen = stretch ?? asked;
  const draw = (frame: Frame): VNode => (
    <>
      {explanation?.from && !asked && (
        <Shade
          frame={frame}
          look="incident"
          from={Date.parse(explanation.from)}
          to={explanation.to ? Date.parse(explanation.to) : (edges.at(-1) ?? 0)}
        />
      )}
      {chosen && <Shade frame={frame} look="chosen" {...chosen} />}
      <Volume frame={frame} edges={edges} points={points} metric={metric} />
      {isHeatmap && <Heatmap frame={frame} edges={edges} points={points} />}
      <Moments frame={frame} moments={releases} />
      {!isHeatmap && !split && <PercentileLines frame={frame} metric={metric} xs={xs} points={points} />}
      {lines.map(({ ys, look }) => (
        <Line key={look} frame={frame} xs={xs} ys={ys} look={look} />
      ))}
      {showsLimit && <Objective frame={frame} limit={limit ?? 0} label={objective} />}
    </>
  );

  const legend: [string, string][] = isHeatmap
    ? [['heat', 'Turns at each value']]
    : split
      ? lines.map(({ look, name }) => [look, name])
      : percentileLegend(metric);
  const notes = [
    split?.other && `The ${lines.length} busiest of ${formatCount(split.group_count)}.`,
    limit !== undefined && !showsLimit && `${objective}, off the chart.`,
  ];
  return (
    <>
      <Plot
        label={`${metricName(metric)} over time.${releases.map(({ at, label }) => ` ${label} from ${formatTime(at)}.`).join('')}`}
        xAxis={timeAxis(edges[0] ?? 0, edges.at(-1) ?? 0)}
        yAxis={yAxis}
        stops={xs}
        strip={VOLUME_HEIGHT}
        tip={tip}
        onStretch={(stops, isDone) =>
          setStretch(stops && { from: edges[stops[0]] ?? 0, to: edges[stops[1] + 1] ?? 0, isDone })
        }
      >
        {draw}
      </Plot>
      <div class="chart-foot">
        <Legend names={[...legend, ['lost', 'Failed or gave up']]} />
        {stretch?.isDone ? (
          <StretchActions {...stretch} onDone={() => setStretch(undefined)} />
        ) : (
          <p class="note">{notes.filter(Boolean).join(' ')} Drag to zoom in or ask why.</p>
        )}
      </div>
    </>
  );
}

function StretchActions({ from, to, onDone }: Stretch & { onDone: () => void }): VNode {
  const view = useView();
  // A stretch that reaches now goes on.
  const end = to < Date.now() ? iso(to) : view.period.to;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Enter on a link is a click
    <nav class="row stretch" aria-label="Chosen stretch" onClick={onDone}>
      <strong>{formatStretch(from, end && to)}</strong>
      {moreIs(view.metric) !== 'neither' && (
        <Link class="button primary" href={view.href({ at_from: iso(from), at_to: end })}>
          Explain
        </Link>
      )}
      <Link class="button" href={view.href({ since: null, from: iso(from), to: end })}>
        Zoom in
      </Link>
      <button type="button">Cancel</button>
    </nav>
  );
}
