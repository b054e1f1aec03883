import type { VNode } from 'preact';
import { useLive } from '../../data/use-live';
import type { Group, Report } from '../../generated/api';
import { Card } from '../../parts/card';
import { type Column, Table } from '../../parts/table';
import { useView } from '../../state/view';
import { dimensionName, groupingOf, keyName } from '../../words/dimensions';
import { counted, formatValue } from '../../words/format';
import { percentileName, unitOf } from '../../words/metrics';
import { Shades } from './shades';

const ROWS = 12;
const COLUMNS = 8;

/** The names of a dimension's values, those with the most turns first. */
function busiest(groups: Group[], dimension: string, most: number): string[] {
  const turns = new Map<string, number>();
  for (const { key, samples } of groups)
    turns.set(keyName(dimension, key), (turns.get(keyName(dimension, key)) ?? 0) + samples);
  return [...turns]
    .sort((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([name]) => name);
}

/** Places against the backends that served them, if any turn names its backend. */
export function Backends({ level, percentile }: { level: string; percentile: string }): VNode | null {
  const view = useView();
  const where = [...view.filters, 'backend!='];
  const { data } = useLive<Report>(
    view.report({ by: `${groupingOf(level)},backend`, where, percentiles: percentile, limit: '1000' }),
  );
  if (!data?.groups.length) return null;

  const { groups, metric } = data;
  const shades = new Shades(data, percentile, view.filters);
  function columnOf(backend: string): Column<string> {
    const groupOf = (place: string): Group | undefined =>
      groups.find(({ key }) => keyName(level, key) === place && key?.backend === backend);
    const value = (place: string): number | null | undefined =>
      groupOf(place)?.percentiles[percentile]?.value;
    const cell = (place: string): VNode => {
      const group = groupOf(place);
      if (!group) return <span class="quiet">–</span>;
      return (
        <>
          <i class={`swatch ${shades.classOf(group)}`} /> {formatValue(metric, value(place))}
          <small>{counted(group.samples, 'turn')}</small>
        </>
      );
    };
    return { title: backend, unit: unitOf(metric), value, cell };
  }
  return (
    <Card
      title="Which backend serves whom"
      note={`${percentileName(metric, percentile)}, for the busiest places. ${shades.note}`}
    >
      <Table
        label="Backends"
        columns={[
          { title: dimensionName(level), value: (place) => place },
          ...busiest(groups, 'backend', COLUMNS).map(columnOf),
        ]}
        rows={busiest(groups, level, ROWS)}
      />
    </Card>
  );
}
