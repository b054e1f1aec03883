// A metric in a table: a bar from the typical turn to the 1 in 20, and those two as figures.

import type { VNode } from 'preact';
import type { Estimate } from '../generated/api';
import { useView } from '../state/view';
import { standingOf } from '../words/figures';
import { formatInterval, formatValue } from '../words/format';
import { percentileName, percentilesOf, tailOf, unitOf } from '../words/metrics';
import { Link } from './link';
import type { Column } from './table';

interface Measured {
  percentiles: Record<string, Estimate>;
}

/** Whether tables show all percentiles and their intervals. */
export function useAllFigures(): boolean {
  const { query, metric } = useView();
  const sortedBy = query.get('sort')?.replace(/^-/, '') ?? '';
  const isSortedByHidden =
    /^(p\d|errors|abandoned)/.test(sortedBy) && !['p50', tailOf(metric)].includes(sortedBy);
  return query.has('figures') ? query.get('figures') === 'all' : isSortedByHidden;
}

export function FiguresToggle(): VNode {
  const isAll = useAllFigures();
  return (
    <Link href={useView().href({ figures: isAll ? 'few' : 'all' })}>
      {isAll ? 'Fewer figures' : 'More figures'}
    </Link>
  );
}

/** `scaled` are the rows that the bars must fit. */
export function rangeColumn<Row extends Measured>(
  metric: string,
  scaled: Row[],
  limit?: number,
): Column<Row> {
  const ends = ({ percentiles }: Row): number[] =>
    ['p50', tailOf(metric)].flatMap((it) => percentiles[it]?.value ?? []);
  const longest = 1.04 * Math.max(limit ?? 0, ...scaled.flatMap(ends));
  const percent = (value: number): number => Math.min(100, (100 * value) / (longest || 1));
  function bar(row: Row): VNode {
    const [typical, tail] = ends(row).map(percent);
    return (
      <span class="range">
        {typical !== undefined && tail !== undefined && (
          <>
            <i style={{ left: `${Math.min(typical, tail)}%`, width: `${Math.abs(tail - typical)}%` }} />
            <b style={{ left: `${typical}%` }} />
          </>
        )}
        {limit !== undefined && <u style={{ left: `${percent(limit)}%` }} />}
      </span>
    );
  }
  return {
    title: limit === undefined ? 'Typical to 1 in 20' : 'Against the objective',
    look: 'bar',
    cell: bar,
  };
}

export function percentileColumns<Row extends Measured>(
  metric: string,
  isAll: boolean,
  limit?: number,
  names = percentilesOf(metric),
): (Column<Row> & { id?: string })[] {
  return names.flatMap((id) => {
    const part = (title: string, key: keyof Estimate): Column<Row> => ({
      title,
      unit: unitOf(metric),
      value: ({ percentiles }) => percentiles[id]?.[key],
      isHidden: true,
    });
    const cell = ({ percentiles: { [id]: estimate } }: Row): VNode => {
      const isPast = standingOf(metric, estimate, limit) === 'past';
      const interval = formatInterval(metric, estimate);
      const look = isPast ? 'worse' : estimate?.high == null || estimate.low == null ? 'quiet' : undefined;
      return (
        <>
          <span
            class={look}
            title={`${id}, 95% interval: ${interval}${isPast ? '; past the objective' : ''}`}
          >
            {formatValue(metric, estimate?.value)}
          </span>
          {isAll && <small>{interval}</small>}
        </>
      );
    };
    const name = percentileName(metric, id);
    const isHidden = !isAll && name === id;
    return [
      { ...part(isAll ? id : name, 'value'), id, cell, isHidden },
      part(`${id} interval from`, 'low'),
      part(`${id} interval to`, 'high'),
    ];
  });
}
