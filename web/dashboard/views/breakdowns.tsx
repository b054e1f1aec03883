import type { VNode } from 'preact';
import { DIMENSIONS, dimensionName, position } from '../dimensions';
import { formatCount, formatValue } from '../format';
import type { Report } from '../generated/api';
import { isWait, metricName, moreIs } from '../metrics';
import { Card, CsvLink, Empty, Loaded } from '../parts/card';
import { Chart, percentileLines } from '../parts/chart';
import { options, Picker } from '../parts/form';
import { GroupTable, isFew, ordering, Percentile } from '../parts/group-table';
import { Link } from '../parts/link';
import { Table } from '../parts/table';
import { useLive } from '../use-live';
import { useTagDimensions } from '../use-tags';
import { go, useView } from '../view';
import { PromptSize } from './prompt-size';
import { TimeSpent } from './time-spent';

export function Breakdowns(): VNode {
  const view = useView();
  const by = view.query.get('by') ?? 'model';
  const live = useLive<Report>(view.report({ by, limit: '50', ...ordering(view) }));
  const tags = useTagDimensions();
  const actions = (
    <>
      <Picker label="Break down by" value={by} onPick={(picked) => go(view.href({ by: picked, sort: null }))}>
        {options({ ...DIMENSIONS, ...tags }, by)}
      </Picker>
      <CsvLink path={view.report({ by, limit: '5000' })} />
    </>
  );
  return (
    <>
      <Card
        title={`${metricName(view.metric)} by ${dimensionName(by).toLowerCase()}`}
        note="Choose a row to filter every page by it."
        actions={actions}
      >
        <Loaded live={live}>
          {(report) => (
            <GroupTable report={report} hrefOf={(key) => view.href({ where: view.narrowed(key) })} />
          )}
        </Loaded>
      </Card>
      <div class="pair">
        {isWait(view.metric) && <TimeSpent />}
        <PromptSize />
        <Along dimension="hour" title="By local hour" note="On each user’s own clock." />
        <Along dimension="turn" title="By turn number" note="Later turns of a page carry longer prompts." />
        <Connections />
        <Metrics
          title="First sign, first token, first answer"
          note="A sign of work or streamed reasoning can come long before the answer."
          metrics={['feedback_ms', 'ttft_ms', 'answer_ms', 'final_answer_ms', 'e2e_ms']}
        />
        <Metrics
          title="Pace and stalls"
          note="How the reply flows after its first token."
          metrics={['tokens_per_s', 'tpot_ms', 'itl_ms', 'stall_ms', 'silence_ms']}
        />
      </div>
    </>
  );
}

function Along({ dimension, title, note }: { dimension: string; title: string; note: string }): VNode {
  const view = useView();
  const path = view.report({ by: dimension, percentiles: '50,95,99' });
  return (
    <Card title={title} note={note} actions={<CsvLink path={path} />}>
      <Loaded live={useLive<Report>(path)}>
        {({ groups, metric }) => {
          const points = groups.map((group) => ({ ...group, x: position(group.key?.[dimension]) }));
          const known = points
            .filter((point) => Number.isFinite(point.x) && !isFew(point))
            .sort((a, b) => a.x - b.x);
          if (known.length < 2) return <Empty>Too few turns to draw this yet.</Empty>;
          const x = { name: dimensionName(dimension), format: String, whole: true };
          return (
            <Chart
              label={`${metricName(metric)}, ${title}`}
              xs={known.map((point) => point.x)}
              x={x}
              lines={percentileLines(known)}
              format={(value) => formatValue(metric, value)}
            />
          );
        }}
      </Loaded>
    </Card>
  );
}

function Connections(): VNode {
  const view = useView();
  const live = useLive<Report>(
    view.report({ by: 'connection', where: [...view.filters, 'connection!='], percentiles: '50,95,99' }),
  );
  const compare = (
    <Link
      href={view.page('compare', { a: 'connection:warm', b: 'connection:cold', hold: 'country,prompt_size' })}
    >
      Compare
    </Link>
  );
  return (
    <Card
      title="Cold against warm"
      note="A cold connection pays for DNS, connecting and TLS first."
      actions={compare}
    >
      <Loaded live={live}>
        {({ groups, metric }) => {
          const rows = groups.map(({ key, percentiles, samples }) => [
            key?.connection,
            ...Object.entries(percentiles).map(([name, estimate]) => (
              <Percentile key={name} metric={metric} estimate={estimate} />
            )),
            formatCount(samples),
          ]);
          return rows.length ? (
            <Table label="Connections" header={['Connection', 'p50', 'p95', 'p99', 'Turns']} rows={rows} />
          ) : (
            <Empty />
          );
        }}
      </Loaded>
    </Card>
  );
}

function Metrics({ title, note, metrics }: { title: string; note: string; metrics: string[] }): VNode {
  const view = useView();
  const tails = (metric: string): string => (moreIs(metric) === 'better' ? '50,5,1' : '50,95,99');
  // The list never changes, so the hooks keep their order.
  const lives = metrics.map((metric) =>
    useLive<Report>(view.report({ metric, by: 'none', percentiles: tails(metric) })),
  );
  const reports = lives.flatMap(({ data }) => data ?? []);
  const all = {
    data: reports.length === metrics.length ? reports : undefined,
    error: lives.find(({ error }) => error)?.error,
  };
  const row = ({ metric, total }: Report): (VNode | string)[] => [
    <Link key="name" href={view.href({ metric })}>
      {metricName(metric)}
    </Link>,
    ...Object.entries(total.percentiles).map(([name, estimate]) => (
      <Percentile key={name} metric={metric} estimate={estimate} />
    )),
  ];
  return (
    <Card title={title} note={note}>
      <Loaded live={all}>
        {(loaded) => (
          <Table
            label={title}
            header={['Measure', 'Typical', 'Worst 1 in 20', 'Worst 1 in 100']}
            rows={loaded.map(row)}
          />
        )}
      </Loaded>
    </Card>
  );
}
