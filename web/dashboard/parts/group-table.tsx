import type { VNode } from 'preact';
import { dimensionName, ORDERED, position, valueName } from '../dimensions';
import { formatCount, formatInterval, formatShare, formatValue } from '../format';
import type { Estimate, Figures, Group, Report } from '../generated/api';
import { isWait } from '../metrics';
import { useView } from '../view';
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

interface Column {
  id: string;
  title: string;
  value: (group: Group) => number | null | undefined;
  cell: (group: Group) => VNode | string;
}

function columnsOf({ metric, total }: Report): Column[] {
  const share = (id: string, title: string, value: Column['value']): Column => ({
    id,
    title,
    value,
    cell: (group) => formatShare(value(group)),
  });
  const turns = ({ samples, measured }: Group): VNode => (
    <span>
      {formatCount(samples)}
      <small>{formatCount(measured)} measured</small>
    </span>
  );
  return [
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

/** A report by one dimension. A name leads to `hrefOf` its value, and a heading sorts. */
export function GroupTable({
  report,
  hrefOf,
}: {
  report: Report;
  hrefOf: (value: string | null) => string;
}): VNode {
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
    return (
      direction * valueName(by, keyOf(a)).localeCompare(valueName(by, keyOf(b)), 'en', { numeric: true })
    );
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
    <tr key={group.key ? keyOf(group) : 0} class={isFew(group) ? 'few' : undefined}>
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
              row(group, <Link href={hrefOf(keyOf(group))}>{valueName(by, keyOf(group))}</Link>),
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
