import 'uplot/dist/uPlot.min.css';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import { formatTime } from '../format';
import type { Estimate } from '../generated/api';

export interface Line {
  name: string;
  points: (Estimate | undefined)[];
}

export interface Mark {
  x: number;
  label: string;
}

interface Props {
  /** Says in words what the chart shows. */
  label: string;
  xs: number[];
  /** Without it, `xs` are seconds since 1970. */
  x?: { name: string; format: (x: number) => string; whole?: boolean };
  lines: Line[];
  format: (y: number) => string;
  marks?: Mark[];
}

/** Lines differ in dash as well as in colour. */
const DASHES = [[], [7, 4], [2, 3]];
/** A third band, that of p99, would be wide enough to hide the others. */
const BANDED_LINES = 2;
const OFF_THE_CHART = 1e7;
const FONT = '12px system-ui, sans-serif';
const dark = matchMedia('(prefers-color-scheme: dark)');

function colour(name: string): string {
  return getComputedStyle(document.body).getPropertyValue(`--${name}`);
}

/** Lines, in the bands of their 95% intervals. */
export function Chart(props: Props): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const latest = useRef(props);
  latest.current = props;

  useEffect(() => {
    const element = holder.current as HTMLDivElement;
    const chart = new uPlot(
      optionsFor(() => latest.current, element.clientWidth),
      dataOf(latest.current),
      element,
    );
    const resize = new ResizeObserver(() =>
      chart.setSize({ width: element.clientWidth, height: chart.height }),
    );
    const repaint = (): void => chart.redraw();
    plot.current = chart;
    resize.observe(element);
    dark.addEventListener('change', repaint);
    return () => {
      dark.removeEventListener('change', repaint);
      resize.disconnect();
      chart.destroy();
    };
  }, [props.lines.map(({ name }) => name).join(), props.x?.name]);
  useEffect(() => plot.current?.setData(dataOf(props)));

  return <div class="chart" ref={holder} role="img" aria-label={props.label} />;
}

/** The values of all lines, and then each line's upper and lower bounds. */
function dataOf({ xs, lines }: Props): uPlot.AlignedData {
  const column = ({ points }: Line, part: keyof Estimate): (number | null)[] =>
    xs.map((_, at) => points[at]?.[part] ?? null);
  // An unknown bound runs off the chart, since a missing band would look sure.
  const bounds = (line: Line, part: 'high' | 'low', unknown: number): (number | null)[] =>
    column(line, part).map((bound, at) => (line.points[at]?.value == null ? null : (bound ?? unknown)));
  return [
    xs,
    ...lines.map((line) => column(line, 'value')),
    ...lines.flatMap((line) => [bounds(line, 'high', OFF_THE_CHART), bounds(line, 'low', 0)]),
  ];
}

function optionsFor(props: () => Props, width: number): uPlot.Options {
  const { lines, x } = props();
  const axis: uPlot.Axis = {
    font: FONT,
    stroke: () => colour('quiet'),
    ticks: { show: false },
    grid: { show: false },
  };
  const shown = (format: (value: number) => string) => (_: uPlot, value: number | null) =>
    value == null ? '' : format(value);
  const bound: uPlot.Series = { width: 0, auto: false, points: { show: false }, class: 'bound' };
  const xValues: uPlot.Axis = x
    ? {
        label: x.name,
        labelFont: FONT,
        size: 28,
        labelSize: 18,
        values: (_, ticks) => ticks.map(x.format),
        space: 70,
        ...(x.whole && { incrs: [1, 2, 5, 10, 20, 50, 100, 500, 1000, 5000, 20000] }),
      }
    : { space: 80, size: 32, values: (_, ticks) => ticks.map(timeTick) };
  return {
    width,
    height: 270,
    padding: [20, 16, 0, 0],
    cursor: {
      drag: { x: false },
      y: false,
      points: { size: (_, series) => (series <= lines.length ? 6 : 0) },
    },
    scales: { x: { time: !x }, y: { range: (_, __, most) => [0, (most || 1) * 1.08] } },
    axes: [
      { ...axis, ...xValues },
      {
        ...axis,
        size: 72,
        space: 36,
        grid: { stroke: () => colour('line'), width: 1 },
        values: (_, ticks) => ticks.map(props().format),
      },
    ],
    series: [
      { label: x?.name ?? 'Time', value: shown(x?.format ?? ((seconds) => formatTime(seconds * 1000))) },
      ...lines.map(
        ({ name }, at): uPlot.Series => ({
          label: name,
          width: 2,
          dash: DASHES[at],
          stroke: () => colour(`series-${at}`),
          value: shown((value) => props().format(value)),
          // A point with no neighbour has no line to show it.
          points: {
            size: 5,
            fill: () => colour(`series-${at}`),
            show: ({ data }) => Array.from(data[at + 1] ?? []).filter((y) => y != null).length < 30,
          },
        }),
      ),
      ...lines.flatMap(() => [{ ...bound }, { ...bound }]),
    ],
    bands: lines.slice(0, BANDED_LINES).map((_, at) => ({
      series: [1 + lines.length + 2 * at, 2 + lines.length + 2 * at],
      fill: () => `${colour(`series-${at}`)}24`,
    })),
    hooks: { draw: [(chart) => drawMarks(chart, props().marks ?? [])] },
  };
}

function timeTick(seconds: number): string {
  const [day = '', clock = ''] = formatTime(seconds * 1000).split(/, | at /);
  return clock === '00:00' ? day : clock;
}

function drawMarks(chart: uPlot, marks: Mark[]): void {
  const { ctx: context, bbox: box } = chart;
  const scale = uPlot.pxRatio;
  context.save();
  context.font = `${12 * scale}px system-ui, sans-serif`;
  context.textBaseline = 'bottom';
  context.textAlign = 'right';
  context.fillStyle = colour('quiet');
  let takenFrom = Number.POSITIVE_INFINITY;
  for (const { x, label } of marks.toSorted((a, b) => b.x - a.x)) {
    const left = Math.round(chart.valToPos(x, 'x', true));
    context.fillRect(left, box.top - 16 * scale, scale, box.height + 16 * scale);
    // Of labels that would overlap, the later one is kept.
    if (left > takenFrom) continue;
    context.fillText(label, left - 4 * scale, box.top - 3 * scale);
    takenFrom = left - context.measureText(label).width - 8 * scale;
  }
  context.restore();
}

/** A line for each of p50, p95 and p99. */
export function percentileLines(points: { percentiles: Record<string, Estimate> }[]): Line[] {
  return ['p50', 'p95', 'p99'].map((name) => ({
    name,
    points: points.map(({ percentiles }) => percentiles[name]),
  }));
}
