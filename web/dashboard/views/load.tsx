import type { VNode } from 'preact';
import { formatCount, formatValue } from '../format';
import type { Load as Answer } from '../generated/api';
import { metricName } from '../metrics';
import { Card, Empty, Loaded } from '../parts/card';
import { Chart, percentileLines } from '../parts/chart';
import { Percentile } from '../parts/group-table';
import { Table } from '../parts/table';
import { useLive } from '../use-live';
import { useView } from '../view';

const TOLD = 'Concurrency is the number of requests in flight, as the server tells it.';
const ESTIMATED =
  'Concurrency is estimated from how fast turns arrive, how long they take when it is quiet, and the sample rate. For the real figure, send Server-Timing: inflight;desc=N.';

function level(concurrency: number): string {
  return concurrency.toLocaleString(
    'en',
    concurrency < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 },
  );
}

export function Load(): VNode {
  const view = useView();
  const live = useLive<Answer>(view.path('load', { metric: view.duration }), 60_000);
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

function Curve({ metric, estimated, steps, knee, safe_limit, summary: verdict }: Answer): VNode {
  const name = estimated ? 'Estimated concurrency' : 'Requests in flight';
  const isSaturated = knee != null && safe_limit != null;
  const rows = steps.map(({ concurrency, measured, percentiles }) => [
    level(concurrency),
    ...Object.entries(percentiles).map(([key, estimate]) => (
      <Percentile key={key} metric={metric} estimate={estimate} />
    )),
    formatCount(measured),
  ]);
  return (
    <>
      <p class="verdict">{verdict}</p>
      <Chart
        label={`p50, p95 and p99 against concurrency. ${verdict}`}
        xs={steps.map(({ concurrency }) => concurrency)}
        x={{ name, format: level }}
        lines={percentileLines(steps)}
        format={(value) => formatValue(metric, value)}
        marks={
          isSaturated
            ? [
                { x: safe_limit, label: 'Safe limit' },
                { x: knee, label: 'Knee' },
              ]
            : []
        }
      />
      <details>
        <summary>Figures</summary>
        <Table label="Load" header={[name, 'p50', 'p95', 'p99', 'Turns']} rows={rows} />
      </details>
    </>
  );
}
