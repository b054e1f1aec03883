import type { VNode } from 'preact';
import { dimensionName, type Key, keyName, ORDERED, position } from '../dimensions';
import {
  formatChange,
  formatCount,
  formatInterval,
  formatRange,
  formatSeconds,
  formatShare,
  formatValue,
} from '../format';
import type { Estimate, Figures, Group, Report } from '../generated/api';
import { isDuration, isWait, metricName } from '../metrics';
import { type Changes, useView, type View } from '../view';
import { Empty, Scroll } from './card';
import { Link } from './link';
import { PhaseBar, PhaseLegend, totalOf } from './phases';

const FEW_TURNS = 30;

export function isFew({ measured }: Figures): boolean {
  return measured < FEW_TURNS;
}

/** Before the metric's wait ended or, if it is no wait, before the final answer. */
export function gaveUpShare(metric: string, { gave_up = 0, unanswered = 0, samples }: Figures): number {
  return (isWait(metric) ? gave_up : unanswered) / samples;
}

/** A percentile's value, unless the turns are too few to colour anything by it. */
export function sureValue(figures: Figures, percentile: string): number | null | undefined {
  return isFew(figures) ? null : figures.percentiles[percentile]?.value;
}

/** A percentile over its interval. One without an upper bound is shown as unsure. */
export function Percentile({ metric, estimate }: { metric: string; estimate?: Estimate }): VNode {
  return (
    <span class={estimate?.high == null ? 'unsure' : undefined}>
      <span>{formatValue(metric, estimate?.value)}</span>
      <small>{estimate && formatInterval(metric, estimate)}</small>
    </span>
  );
}

/** Has the collector order all groups as the table will, so that the first is not lost among the others. */
export function ordering(view: View): Changes {
  const [, descending, id = ''] = view.query.get('sort')?.match(/^(-?)(.*)$/) ?? [];
  const gaveUp = isWait(view.metric) ? 'gave_up_share' : 'unanswered_share';
  const figure = /^p\d/.test(id) ? id : { errors: 'errors_share', abandoned: gaveUp, excess: 'excess' }[id];
  const fits = figure !== 'excess' || isDuration(view.metric);
  return figure && fits ? { order: descending ? figure : `${figure}:asc`, min_count: String(FEW_TURNS) } : {};
}

function ExcessWait({ excess }: Group): VNode | string {
  if (!excess) return '–';
  const { ms, total_seconds, mostly_in } = excess;
  const isSure = (ms.low ?? 0) > 0 || (ms.high ?? 0) < 0;
  return (
    <span class={isSure ? undefined : 'unsure'}>
      <span>{formatChange('ttft_ms', ms.value)}</span>
      <small>
        {mostly_in
          ? `${metricName(mostly_in)}; ${formatSeconds(total_seconds)} in all`
          : formatRange(formatChange('ttft_ms', ms.low), formatChange('ttft_ms', ms.high))}
      </small>
    </span>
  );
}

interface Column {
  id: string;
  title: string;
  value: (group: Group) => number | null | undefined;
  cell: (group: Group) => VNode | string;
}

function columnsOf({ metric, total, groups }: Report): Column[] {
  const share = (id: string, title: string, value: Column['value']): Column => ({
    id,
    title,
    value,
    cell: (group) => formatShare(value(group)),
  });
  const turns = ({ samples, measured }: Group): VNode => (
    <span>
      {formatCount(samples)} ({formatShare(samples / total.samples)})
      <small>{formatCount(measured)} measured</small>
    </span>
  );
  const excess: Column = {
    id: 'excess',
    title: 'Excess wait',
    value: ({ excess }) => excess?.ms.value,
    cell: ExcessWait,
  };
  return [
    ...(groups.some((group) => group.excess) ? [excess] : []),
    ...Object.keys(total.percentiles).map(
      (id): Column => ({
        id,
        title: id,
        value: ({ percentiles }) => percentiles[id]?.value,
        cell: ({ percentiles }) => <Percentile metric={metric} estimate={percentiles[id]} />,
      }),
    ),
    { id: 'turns', title: 'Turns', value: ({ samples }) => samples, cell: turns },
    share('errors', 'Errors', ({ errors, samples }) => errors / samples),
    share('abandoned', 'Gave up', (group) => gaveUpShare(metric, group)),
  ];
}

/** A report by one dimension. A name leads to `hrefOf` its key, and a heading sorts. */
export function GroupTable({ report, hrefOf }: { report: Report; hrefOf: (key: Key) => string }): VNode {
  const view = useView();
  const [by = ''] = report.by;
  if (report.groups.length === 0) return <Empty>No turns here.</Empty>;

  const keyOf = (group: Group): string | null => group.key?.[by] ?? null;
  const columns = columnsOf(report);
  const sort = view.query.get('sort') ?? (ORDERED.includes(by) ? 'name' : '-turns');
  const [sortId, direction] = sort.startsWith('-') ? [sort.slice(1), -1] : [sort, 1];
  const sorted = columns.find(({ id }) => id === sortId);
  const groups = report.groups.toSorted((a, b) => {
    // Few samples give the wildest values, and must not head the list for that.
    if (sorted)
      return (
        (sortId === 'turns' ? 0 : Number(isFew(a)) - Number(isFew(b))) ||
        direction * ((sorted.value(a) ?? 0) - (sorted.value(b) ?? 0))
      );
    if (ORDERED.includes(by)) return direction * (position(keyOf(a)) - position(keyOf(b)));
    return direction * keyName(by, a.key).localeCompare(keyName(by, b.key), 'en', { numeric: true });
  });

  const timesOf = (group: Group) => (phase: string) => group.phases[phase]?.mean;
  const hasPhases = report.metric === 'ttft_ms' && totalOf(timesOf(report.total)) > 0;
  const longest = Math.max(
    ...[...groups, report.total]
      .filter((group) => !isFew(group) || isFew(report.total))
      .map((group) => totalOf(timesOf(group))),
  );
  const heading = (id: string, title: string): VNode => (
    <th
      scope="col"
      key={id}
      aria-sort={id === sortId ? (direction > 0 ? 'ascending' : 'descending') : undefined}
    >
      <Link href={view.href({ sort: sort === `-${id}` || (id === 'name' && sort !== id) ? id : `-${id}` })}>
        {title}
      </Link>
    </th>
  );
  const row = (group: Group, name: VNode | string): VNode => (
    <tr key={JSON.stringify(group.key ?? 0)} class={isFew(group) ? 'few' : undefined}>
      <th scope="row">
        {name}
        {isFew(group) && <small>few samples</small>}
      </th>
      {columns.map(({ id, cell }) => (
        <td key={id}>{cell(group)}</td>
      ))}
      {hasPhases && (
        <td class="bar">
          <PhaseBar times={timesOf(group)} longest={longest} />
        </td>
      )}
    </tr>
  );
  return (
    <>
      <Scroll label={dimensionName(by)}>
        <table>
          <thead>
            <tr>
              {heading('name', dimensionName(by))}
              {columns.map(({ id, title }) => heading(id, title))}
              {hasPhases && (
                <th scope="col" class="bar">
                  Where the time goes
                </th>
              )}
            </tr>
          </thead>
          <tbody>
            {groups.map((group) =>
              row(group, <Link href={hrefOf(group.key ?? {})}>{keyName(by, group.key)}</Link>),
            )}
            {report.other && row(report.other, `${formatCount(report.group_count - groups.length)} others`)}
          </tbody>
        </table>
      </Scroll>
      <div class="card-foot">
        <p class="note">Small figures are 95% intervals. A grey value has too few turns to bound.</p>
        {hasPhases && <PhaseLegend />}
      </div>
    </>
  );
}
