import type { VNode } from 'preact';
import { Along } from '../../charts/along';
import { SELDOM, useLive } from '../../data/use-live';
import type { Load as Answer, LoadStep } from '../../generated/api';
import { Card, Empty, Loaded } from '../../parts/card';
import { FiguresToggle, percentileColumns, rangeColumn, useAllFigures } from '../../parts/percentile-columns';
import { countColumn, Table } from '../../parts/table';
import { useView } from '../../state/view';
import { plainly } from '../../words/messages';
import { metricName } from '../../words/metrics';

const TOLD = 'Load is the number of requests in flight, as the server tells it.';
const ESTIMATED =
  'Load is estimated from how fast turns arrive. For the real figure, send Server-Timing: inflight;desc=N.';

function level(concurrency: number): string {
  return concurrency.toLocaleString(
    'en',
    concurrency < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 },
  );
}

export function Load(): VNode {
  const view = useView();
  const live = useLive<Answer>(view.path('load', { metric: view.duration }), SELDOM);
  return (
    <Card
      title={`${metricName(view.duration)} against load`}
      note={live.data && (live.data.estimated ? ESTIMATED : TOLD)}
    >
      <Loaded live={live}>
        {(answer) => (answer.too_few ? <Empty>{answer.summary}</Empty> : <Curve {...answer} />)}
      </Loaded>
    </Card>
  );
}

function Curve({ metric, estimated, steps, knee, safe_limit, summary = '' }: Answer): VNode {
  const name = estimated ? 'Estimated requests in flight' : 'Requests in flight';
  const moments =
    knee == null || safe_limit == null
      ? []
      : [
          { at: safe_limit, label: 'Safe limit' },
          { at: knee, label: 'Knee' },
        ];
  return (
    <>
      <p class="sentence">{plainly(summary)}</p>
      <Along
        metric={metric}
        xs={steps.map(({ concurrency }) => concurrency)}
        points={steps}
        xName={name}
        formatX={level}
        moments={moments}
      />
      <details>
        <summary>Figures</summary>
        <Table<LoadStep>
          label="Load"
          columns={[
            {
              title: name,
              value: ({ concurrency }) => concurrency,
              cell: ({ concurrency }) => level(concurrency),
            },
            rangeColumn(metric, steps),
            ...percentileColumns(
              metric,
              useAllFigures(),
              undefined,
              Object.keys(steps[0]?.percentiles ?? {}),
            ),
            countColumn('Turns', ({ measured }) => measured),
          ]}
          rows={steps}
          foot={<FiguresToggle />}
        />
      </details>
    </>
  );
}
