import type { VNode } from 'preact';
import type { Estimate } from '../generated/api';
import { counted, formatInterval, formatValue } from '../words/format';
import { metricName, percentileName, tailOf } from '../words/metrics';
import { linearAxis, metricAxis } from './axes';
import { Band, Legend, Line, type Moment, Moments } from './marks';
import { type Frame, Plot, Tip } from './plot';

interface Measured {
  measured: number;
  percentiles: Record<string, Estimate>;
}

export function valuesOf(points: Measured[], percentile: string): (number | null | undefined)[] {
  return points.map(({ percentiles }) => percentiles[percentile]?.value);
}

export function percentileLegend(metric: string): [string, string][] {
  return [
    ['typical', 'Typical (p50)'],
    ['tail', `1 in 20 (${tailOf(metric)})`],
  ];
}

export function percentileTips(metric: string, { percentiles }: Measured): [string, string, string][] {
  return [tailOf(metric), 'p50'].map((id) => [
    percentileName(metric, id),
    formatValue(metric, percentiles[id]?.value),
    formatInterval(metric, percentiles[id]),
  ]);
}

interface LinesProps {
  frame: Frame;
  metric: string;
  xs: number[];
  points: Measured[];
}

/** The typical turn and the 1 in 20, with the turns between them shaded. */
export function PercentileLines({ frame, metric, xs, points }: LinesProps): VNode {
  const [typical, tail] = [valuesOf(points, 'p50'), valuesOf(points, tailOf(metric))];
  return (
    <>
      <Band frame={frame} xs={xs} ys={typical} others={tail} look="typical" />
      <Line frame={frame} xs={xs} ys={tail} look="tail" />
      <Line frame={frame} xs={xs} ys={typical} look="typical" />
    </>
  );
}

interface Props extends Omit<LinesProps, 'frame'> {
  xName: string;
  formatX: (x: number) => string;
  moments?: Moment[];
}

/** A metric against some other number. */
export function Along({ metric, xs, points, xName, formatX, moments = [] }: Props): VNode {
  const tip = (at: number): VNode => {
    const point = points[at] as Measured;
    const title = `${xName}: ${formatX(xs[at] ?? 0)}, ${counted(point.measured, 'turn')}`;
    return <Tip title={title} rows={percentileTips(metric, point)} />;
  };
  return (
    <>
      <Plot
        label={`${metricName(metric)} against ${xName.toLowerCase()}.`}
        xAxis={linearAxis(0, 1.03 * Math.max(...xs), formatX)}
        yAxis={metricAxis(metric, [...valuesOf(points, 'p50'), ...valuesOf(points, tailOf(metric))])}
        stops={xs}
        tip={tip}
      >
        {(frame) => (
          <>
            <Moments frame={frame} moments={moments} />
            <PercentileLines frame={frame} metric={metric} xs={xs} points={points} />
          </>
        )}
      </Plot>
      <div class="chart-foot">
        <Legend names={percentileLegend(metric)} />
        <p class="note">{xName} →</p>
      </div>
    </>
  );
}
