import type { VNode } from 'preact';
import { formatChange, formatShare, formatValue } from '../format';
import type { Comparison } from '../generated/api';
import { isWait } from '../metrics';
import { inOrder } from '../parts/phases';
import { filterName } from '../parts/slices';
import { Table } from '../parts/table';
import { useLive } from '../use-live';

type Means = Comparison['phases'][string];

function sum(all: (Means | undefined)[]): Means {
  const known = all.filter((means) => means?.difference != null);
  const of = (side: keyof Means): number | null =>
    known.length > 0 ? known.reduce((total, means) => total + (means?.[side] ?? 0), 0) : null;
  return { a: of('a'), b: of('b'), difference: of('difference') };
}

export function PhaseMeans({ comparison }: { comparison: Comparison }): VNode | null {
  const { metric, phases, parts = {} } = comparison;
  const handshakes = [phases.dns_ms, phases.connect_ms, phases.tls_ms];
  const all: [string, Means][] = [
    ...inOrder(phases, parts),
    ['DNS, connect and TLS together', sum(handshakes)],
    ['Those and transit', sum([...handshakes, parts.transit_ms])],
  ];
  const rows = all
    .filter(([, { a, b }]) => a || b)
    .map(([name, { a, b, difference }]) => [
      name,
      formatValue(metric, a),
      formatValue(metric, b),
      difference == null ? '–' : formatChange(metric, difference),
    ]);
  if (!isWait(metric) || rows.length === 0) return null;
  return <Table label="Phases" header={['Mean of each phase', 'A', 'B', 'B − A']} rows={rows} />;
}

interface Props {
  comparison: Comparison;
  filters: string[];
  /** Of the same comparison, with those filters. */
  path: string;
}

export function ShareOfTurns({ comparison, filters, path }: Props): VNode | null {
  const { data } = useLive<Comparison>(path, 60_000);
  if (!data) return null;
  const shares = (['a', 'b'] as const).map((side) =>
    formatShare(data[side].samples / comparison[side].samples),
  );
  return (
    <Table
      label="Share of the turns"
      header={['Share of the turns', 'A', 'B']}
      rows={[[filters.map(filterName).join(', '), ...shares]]}
    />
  );
}
