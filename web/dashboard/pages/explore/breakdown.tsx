import type { VNode } from 'preact';
import { BY_VOLUME, SELDOM, together, useLive } from '../../data/use-live';
import type { Report } from '../../generated/api';
import { Card, Empty, Loaded } from '../../parts/card';
import { GroupTable, grouped, usualSort } from '../../parts/group-table';
import { Link } from '../../parts/link';
import { DimensionPicker } from '../../parts/pickers';
import { barColumn, type Column, Table } from '../../parts/table';
import { go } from '../../state/address';
import { useView } from '../../state/view';
import { byName, type Key, keyName } from '../../words/dimensions';
import { spellFilter, withGroup } from '../../words/filters';
import { formatInterval, formatValue } from '../../words/format';
import {
  COMMON_METRICS,
  isDuration,
  isWait,
  metricName,
  tailOf,
  typicalAndTail,
  unitOf,
} from '../../words/metrics';
import { Distribution } from './distribution';
import { PromptSize } from './prompt-size';
import { TimeSpent } from './time-spent';

const ROWS = '50';
const MILESTONES = ['feedback_ms', ...Object.keys(COMMON_METRICS), 'stall_ms'];

export function Breakdown(): VNode {
  const view = useView();
  const by = view.query.get('by') ?? 'model';
  const sort = view.query.get('sort') ?? usualSort(by);
  const asked = grouped(view.metric, by, sort);
  const live = useLive<Report>(view.report({ ...asked, limit: ROWS }), BY_VOLUME);

  function compare(key: Key): VNode | false {
    const side = (sign: string): string => spellFilter({ field: by, sign, values: [key[by] ?? ''] });
    const href = view.page('compare', { a: side('!='), b: side(':') });
    return (
      Object.keys(key).length === 1 &&
      live.data?.group_count !== 1 && (
        <Link class="note" href={href} label={`Compare ${keyName(by, key)} with the rest`}>
          Compare
        </Link>
      )
    );
  }
  return (
    <>
      <Card
        title={`${metricName(view.metric)} ${byName(by)}`}
        note="Choose a row to filter every page by it."
        actions={
          <DimensionPicker
            label="Break down by"
            value={by}
            onPick={(it) => go(view.href({ by: it, sort: null }))}
          />
        }
      >
        {live.data?.history_problems?.map((problem) => (
          <p class="notice" key={problem}>
            {problem}
          </p>
        ))}
        <Loaded live={live}>
          {(report) => (
            <GroupTable
              report={report}
              asked={asked}
              sort={sort}
              hrefOf={(key) => view.href({ where: withGroup(view.filters, key) })}
              action={compare}
              foot={<Link href={view.page('overview', { split: by })}>Over time</Link>}
            />
          )}
        </Loaded>
      </Card>
      {!!live.data?.total.samples && (
        <div class="pair">
          {isWait(view.metric) && <TimeSpent />}
          <Distribution />
          <Milestones />
          <PromptSize />
        </div>
      )}
    </>
  );
}

function typicalMs({ metric, total }: Report): number {
  return (isDuration(metric) && total.percentiles.p50?.value) || 0;
}

function Milestones(): VNode {
  const view = useView();
  // The list never changes, so the hooks keep their order.
  const lives = MILESTONES.map((metric) =>
    useLive<Report>(view.report({ metric, by: 'none', percentiles: typicalAndTail(metric) }), SELDOM),
  );
  const figure = (title: string, idOf: (metric: string) => string): Column<Report> => ({
    title,
    value: ({ metric, total }) => total.percentiles[idOf(metric)]?.value,
    cell: ({ metric, total }) => {
      const estimate = total.percentiles[idOf(metric)];
      return (
        <span title={`95% interval: ${formatInterval(metric, estimate)}`}>
          {formatValue(metric, estimate?.value)}
        </span>
      );
    },
  });
  const columns: Column<Report>[] = [
    {
      title: 'Metric',
      value: ({ metric }) => metricName(metric),
      cell: ({ metric }) => <Link href={view.href({ metric })}>{metricName(metric)}</Link>,
    },
    barColumn(typicalMs, Math.max(...lives.map(({ data }) => (data && typicalMs(data)) ?? 0))),
    figure('Typical', () => 'p50'),
    figure('Worst 1 in 20', tailOf),
    { title: 'Unit', value: ({ metric }) => unitOf(metric), isHidden: true },
  ];
  return (
    <Card title="From send to the end" note="Streamed reasoning or a tool can come long before the answer.">
      <Loaded live={together(lives)}>
        {(reports) => {
          const measured = reports.filter(({ total }) => total.measured > 0);
          return measured.length > 0 ? (
            <Table label="Metrics" columns={columns} rows={measured} />
          ) : (
            <Empty />
          );
        }}
      </Loaded>
    </Card>
  );
}
