import type { ComponentChildren, VNode } from 'preact';
import { call } from '../data/api';
import type { Group, Report } from '../generated/api';
import type { Changes } from '../state/address';
import { useView } from '../state/view';
import { byName, dimensionName, groupingOf, type Key, keyName, ORDERED, position } from '../words/dimensions';
import { FEW_TURNS, gaveUp, isFew, limitOf, losesMany, lost } from '../words/figures';
import {
  counted,
  formatChange,
  formatCount,
  formatRange,
  formatSeconds,
  formatShare,
  lowered,
} from '../words/format';
import { isDuration, isWait, metricName, percentilesOf, tailOf } from '../words/metrics';
import { Link } from './link';
import { NoTurns } from './no-turns';
import { FiguresToggle, percentileColumns, rangeColumn, useAllFigures } from './percentile-columns';
import { type Column, countColumn, shareColumn, Table } from './table';

const MOST_GROUPS = '5000';

/** One with an `id` can be sorted by. */
type GroupColumn = Column<Group> & { id?: string };

export function usualSort(by: string): string {
  return ORDERED.includes(by) ? 'name' : '-turns';
}

/** Has the collector order all groups as the table will, so that the first is not lost among the others. */
export function grouped(metric: string, by: string, sort: string): Changes {
  const [, descending, id = ''] = sort.match(/^(-?)(.*)$/) ?? [];
  const figures: Record<string, string | false> = {
    errors: 'errors_share',
    abandoned: isWait(metric) ? 'gave_up_share' : 'unanswered_share',
    excess: isDuration(metric) && 'excess',
  };
  const figure = /^p\d/.test(id) ? id : figures[id];
  const order = figure && { order: descending ? figure : `${figure}:asc`, min_count: String(FEW_TURNS) };
  return { by: groupingOf(by), percentiles: percentilesOf(metric).join(), ...order };
}

function excessColumns(isAll: boolean): GroupColumn[] {
  function cell({ excess }: Group): ComponentChildren {
    if (!excess) return '–';
    const { low, high, value } = excess.ms;
    return (
      <>
        <span class={(low ?? 0) > 0 ? 'worse' : (high ?? 0) < 0 ? undefined : 'quiet'}>
          {formatChange(value)}
        </span>
        {isAll && <small>{formatRange(formatChange(low), formatChange(high))}</small>}
      </>
    );
  }
  const cause = ({ excess }: Group): string => (excess?.mostly_in ? metricName(excess.mostly_in) : '');
  const inAll = ({ excess }: Group): string => (excess?.mostly_in ? formatSeconds(excess.total_seconds) : '');
  return [
    { id: 'excess', title: 'Excess wait', unit: 'ms', value: ({ excess }) => excess?.ms.value, cell },
    {
      title: 'Mostly in',
      look: 'text spare',
      value: cause,
      cell: (group) => <span class="note">{cause(group)}</span>,
    },
    {
      title: 'In all',
      unit: 's',
      value: ({ excess }) => excess?.total_seconds,
      cell: inAll,
      isHidden: !isAll,
    },
  ];
}

function figureColumns(
  { metric, total, groups }: Report,
  isAll: boolean,
  isBrief: boolean,
  limit?: number,
): GroupColumn[] {
  const hasExcess = groups.some((group) => group.excess);
  const hasLosses = [total, ...groups.filter(({ samples }) => samples >= FEW_TURNS)].some((it) =>
    losesMany(metric, it),
  );
  const isSampled = total.estimated_turns !== total.samples;
  const more = <T extends object>(column: T): T & { isHidden: boolean } => ({ ...column, isHidden: !isAll });
  return [
    ...(hasExcess ? excessColumns(isAll) : []),
    ...percentileColumns<Group>(metric, isAll, limit),
    {
      ...shareColumn<Group>('Failed or gave up', (it) => lost(metric, it) / it.samples),
      // Percentiles cannot see lost turns, so where there are many, there is always room for them.
      look: hasLosses ? undefined : 'spare',
      isHidden: isAll || (isBrief && !hasLosses),
    },
    more({ id: 'errors', ...shareColumn<Group>('Failed', ({ errors, samples }) => errors / samples) }),
    more({ id: 'abandoned', ...shareColumn<Group>('Gave up', (it) => gaveUp(metric, it) / it.samples) }),
    more(shareColumn<Group>('Within objective', ({ goodput }) => goodput)),
    {
      id: 'turns',
      ...countColumn<Group>(isSampled ? 'Samples' : 'Turns', ({ samples }) => samples),
      look: hasExcess && !isAll ? 'spare' : undefined,
    },
    {
      title: 'Share',
      unit: '%',
      value: ({ samples }) => (100 * samples) / total.samples,
      look: 'spare',
      isHidden: isBrief,
      cell: ({ samples }) => <span class="quiet">{formatShare(samples / total.samples)}</span>,
    },
    more(countColumn<Group>('Measured', ({ measured }) => measured)),
  ];
}

function sorted({ groups, by: [by = ''] }: Report, sort: string, columns: GroupColumn[]): Group[] {
  const [id, direction] = sort.startsWith('-') ? [sort.slice(1), -1] : [sort, 1];
  const figure = (columns.find((it) => it.id === id) ?? columns.find((it) => it.id === 'turns'))?.value;
  // Few samples give the wildest values, and must not head the list for that.
  const isLast = (group: Group): number =>
    Number(id !== 'turns' && (isFew(group) || figure?.(group) == null));
  return groups.toSorted((a, b) => {
    if (id !== 'name')
      return isLast(a) - isLast(b) || direction * (Number(figure?.(a) ?? 0) - Number(figure?.(b) ?? 0));
    if (ORDERED.includes(by)) return direction * (position(a.key?.[by]) - position(b.key?.[by]));
    return direction * keyName(by, a.key).localeCompare(keyName(by, b.key), 'en', { numeric: true });
  });
}

interface Props {
  report: Report;
  /** What the report was asked with, for the download of all its groups. */
  asked: Changes;
  sort: string;
  hrefOf: (key: Key) => string;
  /** Has fewer columns, and headings that do not sort. */
  isBrief?: boolean;
  /** A last column. */
  action?: (key: Key) => ComponentChildren;
  foot?: ComponentChildren;
}

/** A report by one dimension. */
export function GroupTable({ report, asked, sort, hrefOf, isBrief = false, action, foot }: Props): VNode {
  const view = useView();
  const isAll = useAllFigures() && !isBrief;
  const {
    metric,
    groups,
    total,
    by: [by = ''],
  } = report;
  if (groups.length === 0) return <NoTurns />;

  const limit = limitOf(report.objectives, metric, view.filters);
  const figures = figureColumns(report, isAll, isBrief, limit);
  const names = new Map<Group, string>();
  function rowsOf(page: Report, hasTotal: boolean): Group[] {
    names.set(page.total, 'All turns');
    if (page.other) names.set(page.other, counted(page.group_count - page.groups.length, 'other'));
    return [
      ...sorted(page, sort, figures),
      ...(page.other ? [page.other] : []),
      ...(hasTotal ? [page.total] : []),
    ];
  }
  const rows = rowsOf(report, !isBrief && groups.length > 1);
  const nameOf = (group: Group): string => names.get(group) ?? keyName(by, group.key);
  const name: GroupColumn = {
    id: 'name',
    title: dimensionName(by),
    value: nameOf,
    cell: (group) => (
      <>
        {names.has(group) ? nameOf(group) : <Link href={hrefOf(group.key ?? {})}>{nameOf(group)}</Link>}
        {isFew(group) && !isFew(total) && <span class="note"> (few turns)</span>}
      </>
    ),
  };
  const sure = rows.filter((group) => !isFew(group));
  const bar = { ...rangeColumn(metric, sure.length > 1 ? sure : rows, limit), isHidden: isAll };
  const sortable = (column: GroupColumn): Column<Group> => {
    const { id } = column;
    if (!id || isBrief) return column;
    const direction = sort === id ? 'ascending' : sort === `-${id}` ? 'descending' : undefined;
    const [first, second] =
      id === 'name' || (id.startsWith('p') && tailOf(metric) === 'p5') ? [id, `-${id}`] : [`-${id}`, id];
    return { ...column, sort: { href: view.href({ sort: sort === first ? second : first }), direction } };
  };
  const last: Column<Group>[] = action
    ? [{ title: '', look: 'spare', cell: (it) => !names.has(it) && action(it.key ?? {}) }]
    : [];
  return (
    <Table
      label={`${metricName(metric)} ${lowered(byName(by))}`}
      columns={[name, bar, ...figures, ...last].map(sortable)}
      rows={rows}
      keyOf={(group) => names.get(group) ?? JSON.stringify(group.key)}
      classOf={(group) => (names.has(group) ? 'summed' : isFew(group) && !isFew(total) ? 'few' : undefined)}
      allRows={async () =>
        rowsOf(report.other ? await call(view.report({ ...asked, limit: MOST_GROUPS })) : report, true)
      }
      foot={
        <>
          {isAll && (
            <p class="note">
              Small figures are 95% intervals. Under {formatCount(FEW_TURNS)} turns, a row is grey and sorts
              last.
            </p>
          )}
          {foot}
          {!isBrief && <FiguresToggle />}
        </>
      }
    />
  );
}
