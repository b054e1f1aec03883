import type { VNode } from 'preact';
import { formatCount, formatShare, formatValue } from '../format';
import type { Report } from '../generated/api';
import { metricName } from '../metrics';
import { Card, Empty, Loaded } from '../parts/card';
import { inOrder } from '../parts/phases';
import { Table } from '../parts/table';
import { useLive } from '../use-live';
import { useView } from '../view';

export function TimeSpent(): VNode {
  const live = useLive<Report>(useView().report({ by: 'none', percentiles: '50', parts: 'true' }));
  return (
    <Card title="Where the time goes" note="Means, in which a turn without a phase counts as 0.">
      <Loaded live={live}>
        {({ metric, total: { mean, measured, phases, parts = {} } }) => {
          if (!mean) return <Empty />;
          const row = (name: string, ms: number): string[] => [
            name,
            formatValue(metric, ms),
            formatShare(ms / mean),
          ];
          const rows = inOrder(phases, parts).flatMap(([name, { mean }]) => (mean ? [row(name, mean)] : []));
          return (
            <Table
              label="Phases"
              header={['Phase', 'Mean', 'Share']}
              rows={[...rows, row(`${metricName(metric)}, over ${formatCount(measured)} turns`, mean)]}
            />
          );
        }}
      </Loaded>
    </Card>
  );
}
