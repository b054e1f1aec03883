// What is drawn in a plot.

import { area, line } from 'd3-shape';
import type { VNode } from 'preact';
import type { Frame } from './plot';

type Values = (number | null | undefined)[];

interface LineProps {
  frame: Frame;
  xs: number[];
  ys: Values;
  look: string;
}

/** A value with no neighbour has no line to show it, so it is a dot. */
export function Line({ frame: { x, y }, xs, ys, look }: LineProps): VNode {
  const path = line<number>(x, (_, at) => y(ys[at] ?? 0)).defined((_, at) => ys[at] != null);
  const isAlone = (at: number): boolean => ys[at] != null && ys[at - 1] == null && ys[at + 1] == null;
  return (
    <g class={`line ${look}`}>
      <path d={path.digits(1)(xs) ?? ''} />
      {xs.map((value, at) => isAlone(at) && <circle key={value} cx={x(value)} cy={y(ys[at] ?? 0)} r="4" />)}
    </g>
  );
}

/** Between `ys` and `others`, as far as the plot reaches. */
export function Band({ frame: { x, y, top }, xs, ys, others, look }: LineProps & { others: Values }): VNode {
  const edge = (values: Values) => (_: number, at: number) => Math.max(top, y(values[at] ?? 0));
  const path = area<number>(x, edge(ys), edge(others)).defined(
    (_, at) => ys[at] != null && others[at] != null,
  );
  return <path class={`band ${look}`} d={path.digits(1)(xs) ?? ''} />;
}

export function Objective({
  frame: { y, left, right },
  limit,
  label,
}: {
  frame: Frame;
  limit: number;
  label: string;
}): VNode {
  return (
    <g class="objective">
      <line x1={left} x2={right} y1={y(limit)} y2={y(limit)} />
      <text x={left + 4} y={y(limit) - 5}>
        {label}
      </text>
    </g>
  );
}

export interface Moment {
  at: number;
  label: string;
}

const LETTER_WIDTH = 6.5;
const LONGEST_LABEL = 28;

/** Of labels that would overlap, the later one is kept. */
export function Moments({ frame: { x, top, floor }, moments }: { frame: Frame; moments: Moment[] }): VNode {
  let takenFrom = Number.POSITIVE_INFINITY;
  const draw = ({ at, label }: Moment): VNode => {
    const text = label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL)}…` : label;
    const end = Math.max(x(at) - 5, text.length * LETTER_WIDTH);
    const fits = end < takenFrom;
    if (fits) takenFrom = end - text.length * LETTER_WIDTH;
    return (
      <g key={label} class="moment">
        <line x1={x(at)} x2={x(at)} y1={top - 18} y2={floor} />
        {fits && (
          <text x={end} y={top - 8}>
            {text}
          </text>
        )}
      </g>
    );
  };
  return <>{moments.toSorted((a, b) => b.at - a.at).map(draw)}</>;
}

export function Legend({ names }: { names: [look: string, name: string][] }): VNode {
  return (
    <ul class="legend">
      {names.map(([look, name]) => (
        <li key={look}>
          <i class={look} /> {name}
        </li>
      ))}
    </ul>
  );
}
