// The tables of a comparison.

import type { VNode } from 'preact';
import type { Comparison, Difference } from '../../generated/api';
import { Card } from '../../parts/card';
import { FiguresToggle, useAllFigures } from '../../parts/percentile-columns';
import { type Column, metricColumn, shareColumn, Table } from '../../parts/table';
import { filterName } from '../../words/filters';
import { formatChange, formatRange, formatShare, formatValue } from '../../words/format';
import { isWait, metricName, percentileName, tailOf, unitOf } from '../../words/metrics';
import { inOrder } from './phases';

type Means = Comparison['phases'][string];
type Row = Difference & { name: string; isShare: boolean };

const RATES: Record<string, string> = {
  goodput: 'Within objective',
  errors: 'Failed',
  abandoned: 'Gave up before the first token',
  unanswered: 'Gave up before the answer',
};

/** A over B. */
function pairColumn<Pair extends Omit<Means, 'difference'>>(longest: (row: Pair) => number): Column<Pair> {
  const bar = (row: Pair, side: 'a' | 'b'): VNode => (
    <i
      class={`plain-bar side-${side}`}
      style={{ width: `${(100 * (row[side] ?? 0)) / (longest(row) || 1)}%` }}
    />
  );
  const cell = (row: Pair): VNode => (
    <>
      {bar(row, 'a')}
      {bar(row, 'b')}
    </>
  );
  return { title: 'A in grey, B beneath', look: 'bar', cell };
}

function greatest(rows: Omit<Means, 'difference'>[]): number {
  return Math.max(...rows.flatMap(({ a, b }) => [a ?? 0, b ?? 0]));
}

export function Differences({
  comparison: { metric, percentiles, rates },
}: {
  comparison: Comparison;
}): VNode {
  const isAll = useAllFigures();
  // A percentile that has a verdict of its own is never folded away.
  const waits = Object.entries(percentiles).flatMap(([id, found]) => {
    const name = percentileName(metric, id);
    const told = ['cannot_tell', percentiles.p50?.change, percentiles[tailOf(metric)]?.change];
    const isNews = !told.includes(found.change);
    return [
      {
        ...found,
        name: name === id ? id : `${name} (${id})`,
        isShare: false,
        isShown: isAll || isNews || name !== id,
      },
    ];
  });
  const shares = Object.entries(RATES).map(([id, name]) => ({
    ...rates[id as keyof typeof rates],
    name,
    isShare: true,
  }));
  const shown = waits.filter(({ isShown }) => isShown);
  const size =
    ({ isShare }: Row) =>
    (value: number) =>
      isShare ? `${(100 * value).toFixed(2)} points` : formatValue(metric, value);
  const figure = (title: string, key: 'a' | 'b' | 'difference' | 'low' | 'high'): Column<Row> => ({
    title,
    value: (row) => (row[key] ?? Number.NaN) * (row.isShare ? 100 : 1),
    cell: (row) => (row.isShare ? formatShare(row[key]) : formatValue(metric, row[key])),
  });
  const change = (row: Row): VNode => (
    <>
      {row.difference == null ? '–' : formatChange(row.difference, size(row))}
      {isAll && (
        <small>{formatRange(formatChange(row.low, size(row)), formatChange(row.high, size(row)))}</small>
      )}
    </>
  );
  const verdict = ({ change, low, high }: Row): string =>
    change === 'cannot_tell' && (low == null || high == null) ? 'too few to tell' : change.replace('_', ' ');
  return (
    <Table<Row>
      label="Differences"
      columns={[
        { title: metricName(metric), value: ({ name }) => name },
        pairColumn(({ isShare }) => (isShare ? 1 : greatest(shown))),
        figure('A', 'a'),
        figure('B', 'b'),
        { ...figure('B − A', 'difference'), cell: change, look: isAll ? undefined : 'spare' },
        { ...figure('Interval from', 'low'), isHidden: true },
        { ...figure('Interval to', 'high'), isHidden: true },
        { title: 'Unit', value: ({ isShare }) => (isShare ? '%' : unitOf(metric)), isHidden: true },
        {
          title: 'B is',
          value: verdict,
          cell: (row) => <span class={`moved ${row.change}`}>{verdict(row)}</span>,
        },
      ]}
      rows={[...shown, ...shares]}
      allRows={async () => [...waits, ...shares]}
      foot={
        <>
          {isAll && <p class="note">All these intervals hold together 95% of the time.</p>}
          <FiguresToggle />
        </>
      }
    />
  );
}

function sum(all: (Means | undefined)[]): Means {
  const known = all.filter((means) => means?.difference != null);
  const of = (side: keyof Means): number | null =>
    known.length > 0 ? known.reduce((total, means) => total + (means?.[side] ?? 0), 0) : null;
  return { a: of('a'), b: of('b'), difference: of('difference') };
}

export function PhaseMeans({
  comparison: { metric, phases, parts = {} },
}: {
  comparison: Comparison;
}): VNode | null {
  const handshakes = [phases.dns_ms, phases.connect_ms, phases.tls_ms];
  const sums: [string, Means][] = [
    ['DNS, connecting and TLS together', sum(handshakes)],
    [
      'Those and transit',
      sum(handshakes.some((it) => it?.a || it?.b) ? [...handshakes, parts.transit_ms] : []),
    ],
  ];
  const rows = [...inOrder(phases, parts), ...sums]
    .map(([name, means]) => ({ name, ...means }))
    .filter(({ a, b }) => a || b);
  if (!isWait(metric) || rows.length === 0) return null;
  return (
    <Card title="Where the difference is" note="The mean of each phase.">
      <Table<(typeof rows)[number]>
        label="Phases"
        columns={[
          { title: 'Phase', value: ({ name }) => name },
          pairColumn(() => greatest(rows)),
          metricColumn('A', metric, ({ a }) => a),
          metricColumn('B', metric, ({ b }) => b),
          {
            title: 'B − A',
            unit: 'ms',
            value: ({ difference }) => difference,
            cell: ({ difference }) => (difference == null ? '–' : formatChange(difference)),
          },
        ]}
        rows={rows}
        classOf={({ name }) => (sums.some(([it]) => it === name) ? 'summed' : undefined)}
      />
    </Card>
  );
}

/** `some` is the same comparison as `all`, with `filters`. */
export function ShareOfTurns({
  all,
  some,
  filters,
}: {
  all: Comparison;
  some: Comparison;
  filters: string[];
}): VNode {
  const share = (side: 'a' | 'b'): Column<string> =>
    shareColumn(side.toUpperCase(), () => some[side].samples / all[side].samples);
  return (
    <Table<string>
      label="Share of the turns"
      columns={[{ title: 'Share of the turns', value: (name) => name }, share('a'), share('b')]}
      rows={[filters.map(filterName).join(', ')]}
    />
  );
}
