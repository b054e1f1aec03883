// What only the chart of the period draws.

import type { VNode } from 'preact';
import type { Frame } from '../../charts/plot';
import type { Point } from '../../generated/api';
import { lost } from '../../words/figures';

export const VOLUME_HEIGHT = 52;
const VOLUME_GAP = 14;
/** So that one failure among thousands still shows. */
const LEAST_HEIGHT = 1.5;
const ROWS_PER_DOUBLING = 4;

interface Props {
  frame: Frame;
  edges: number[];
  points: Point[];
}

function column({ x }: Frame, edges: number[], at: number, gap: number): { x: number; width: number } {
  const [from, to] = [x(edges[at] ?? 0), x(edges[at + 1] ?? 0)];
  return { x: from + gap / 2, width: Math.max(1, to - from - gap) };
}

/** How many turns there were, sampled or not, and how many of them were lost. */
export function Volume({ frame, edges, points, metric }: Props & { metric: string }): VNode {
  const most = Math.max(...points.map(({ estimated_turns }) => estimated_turns));
  const gap = (frame.right - frame.left) / points.length > 6 ? 2 : 0.5;
  const bar = (at: number, count: number, look: string): VNode | false => {
    const height = Math.max(LEAST_HEIGHT, (count / most) * (VOLUME_HEIGHT - VOLUME_GAP));
    return (
      count > 0 && (
        <rect class={look} {...column(frame, edges, at, gap)} y={frame.floor - height} height={height} />
      )
    );
  };
  return (
    <>
      <text class="y-name" x={frame.left - 8} y={frame.floor - 8}>
        Turns
      </text>
      {points.map((point, at) => (
        <g key={point.time} opacity={point.partial ? 0.55 : 1}>
          {bar(at, point.estimated_turns, 'volume')}
          {bar(at, (point.estimated_turns * lost(metric, point)) / point.samples, 'lost')}
        </g>
      ))}
    </>
  );
}

function rowOf(value: number): number {
  return Math.floor(ROWS_PER_DOUBLING * Math.log2(value) + 1e-9);
}

function edgeOf(row: number): number {
  return 2 ** (row / ROWS_PER_DOUBLING);
}

/** The values that a heatmap spans. Zeros have no place on its axis, and join the lowest row. */
export function heatRange(points: Point[]): [number, number] {
  const bins = points.flatMap(({ histogram }) => histogram ?? []).filter(({ low }) => low > 0);
  const rows = bins.length > 0 ? bins.map(({ low, high }) => rowOf((low + high) / 2)) : [0];
  const [least, most] = [rows.reduce((a, b) => Math.min(a, b)), rows.reduce((a, b) => Math.max(a, b))];
  return [edgeOf(least - 1), edgeOf(Math.max(most + 1, least + 2 * ROWS_PER_DOUBLING))];
}

export function Heatmap({ frame, edges, points }: Props): VNode {
  const [floor] = heatRange(points);
  const columns = points.map(({ histogram }) => {
    const counts = new Map<number, number>();
    for (const { low, high, count } of histogram ?? []) {
      const row = rowOf(low > 0 ? (low + high) / 2 : floor);
      counts.set(row, (counts.get(row) ?? 0) + count);
    }
    return [...counts];
  });
  const most = columns.flat().reduce((greatest, [, count]) => Math.max(greatest, count), 1);
  const cell = (at: number, row: number, count: number): VNode => {
    const [top, bottom] = [frame.y(edgeOf(row + 1)), frame.y(edgeOf(row))];
    const opacity = 0.14 + 0.86 * Math.sqrt(count / most);
    return (
      <rect
        key={`${at} ${row}`}
        {...column(frame, edges, at, 0)}
        y={top}
        height={bottom - top}
        opacity={opacity}
      />
    );
  };
  return (
    <g class="heat">{columns.flatMap((rows, at) => rows.map(([row, count]) => cell(at, row, count)))}</g>
  );
}

export function Shade({
  frame,
  from,
  to,
  look,
}: {
  frame: Frame;
  from: number;
  to: number;
  look: string;
}): VNode {
  const { x, left, right, top, floor } = frame;
  const [start = 0, end = 0] = [from, to].map((time) => Math.max(left, Math.min(right, x(time))));
  return <rect class={look} x={start} width={Math.max(2, end - start)} y={top} height={floor - top} />;
}
