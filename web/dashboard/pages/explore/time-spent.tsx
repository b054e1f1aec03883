import type { VNode } from 'preact';
import { useLive } from '../../data/use-live';
import type { Report } from '../../generated/api';
import { Card, Empty, Loaded } from '../../parts/card';
import { barColumn, metricColumn, shareColumn, Table } from '../../parts/table';
import { useView } from '../../state/view';
import { counted } from '../../words/format';
import { inOrder } from './phases';

type Row = [name: string, ms: number];

export function TimeSpent(): VNode {
  const live = useLive<Report>(useView().report({ by: 'none', percentiles: '50', parts: 'true' }));
  return (
    <Card title="Where the time goes" note="Means, in which a turn without a phase counts as 0.">
      <Loaded live={live}>
        {({ metric, total: { mean, measured, phases, parts = {} } }) => {
          if (!mean) return <Empty />;
          const whole: Row = [`In all, over ${counted(measured, 'turn')}`, mean];
          const rows = inOrder(phases, parts).flatMap(([name, phase]): Row[] =>
            phase.mean ? [[name, phase.mean]] : [],
          );
          return (
            <Table<Row>
              label="Phases"
              columns={[
                { title: 'Phase', value: ([name]) => name },
                barColumn(([, ms]) => ms, mean),
                metricColumn('Mean', metric, ([, ms]) => ms),
                shareColumn('Share', ([, ms]) => ms / mean),
              ]}
              rows={[...rows, whole]}
              classOf={(row) => (row === whole ? 'summed' : undefined)}
            />
          );
        }}
      </Loaded>
    </Card>
  );
}
