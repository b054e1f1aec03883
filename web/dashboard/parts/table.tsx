import type { ComponentChildren, VNode } from 'preact';
import { useView } from '../state/view';
import { formatCount, formatShare, formatValue } from '../words/format';
import { unitOf } from '../words/metrics';
import { Action } from './action';
import { download, type Value } from './download';
import { Link } from './link';

type Maybe = number | null | undefined;

export interface Column<Row> {
  title: string;
  /** For the download. Without it, the column is only on the screen. */
  value?: (row: Row) => Value;
  unit?: string;
  /** The value itself, by default. */
  cell?: (row: Row) => ComponentChildren;
  /** `text` is aligned left, a `bar` takes the spare room, and a phone hides it and a `spare`. */
  look?: 'text' | 'bar' | 'spare' | 'text spare';
  /** It is only in the download. */
  isHidden?: boolean;
  sort?: { href: string; direction?: 'ascending' | 'descending' };
}

interface Props<Row> {
  label: string;
  /** The first names the row, and stays in view. */
  columns: Column<Row>[];
  rows: Row[];
  keyOf?: (row: Row) => string;
  classOf?: (row: Row) => string | undefined;
  /** For the download, if there are more than are shown. */
  allRows?: () => Promise<Row[]>;
  /** Beside the download. */
  foot?: ComponentChildren;
}

export function metricColumn<Row>(title: string, metric: string, value: (row: Row) => Maybe): Column<Row> {
  return { title, value, unit: unitOf(metric), cell: (row) => formatValue(metric, value(row)) };
}

export function shareColumn<Row>(title: string, share: (row: Row) => Maybe): Column<Row> {
  const value = (row: Row): number => 100 * (share(row) ?? Number.NaN);
  return { title, value, unit: '%', cell: (row) => formatShare(share(row)) };
}

export function countColumn<Row>(title: string, value: (row: Row) => number): Column<Row> {
  return { title, value, cell: (row) => formatCount(value(row)) };
}

/** Draws each value as a share of `longest`. */
export function barColumn<Row>(value: (row: Row) => Maybe, longest: number): Column<Row> {
  const width = (row: Row): string => `${Math.min(100, (100 * (value(row) ?? 0)) / (longest || 1))}%`;
  return { title: '', look: 'bar', cell: (row) => <i class="plain-bar" style={{ width: width(row) }} /> };
}

export function Table<Row>({ label, columns, rows, keyOf, classOf, allRows, foot }: Props<Row>): VNode {
  const view = useView();
  const shown = columns.filter(({ isHidden }) => !isHidden);
  const [name, ...others] = shown;
  const bar = shown.find(({ look }) => look === 'bar');
  const cell = (row: Row, column?: Column<Row>): ComponentChildren => (column?.cell ?? column?.value)?.(row);

  async function save(): Promise<undefined> {
    const saved = columns.filter(({ value }) => value);
    const header = saved.map(({ title, unit }) => (unit ? `${title} (${unit})` : title));
    const body = ((await allRows?.()) ?? rows).map((row) => saved.map(({ value }) => value?.(row)));
    download(view, label, [header, ...body]);
  }

  const heading = ({ title, look, sort }: Column<Row>, at: number): VNode =>
    title ? (
      <th key={at} scope="col" class={look} aria-sort={sort?.direction}>
        {sort ? <Link href={sort.href}>{title}</Link> : title}
      </th>
    ) : (
      <td key={at} class={look} />
    );
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <section class="scroll" aria-label={`Table: ${label}`} tabIndex={0}>
        <table>
          <thead>
            <tr>{shown.map(heading)}</tr>
          </thead>
          <tbody>
            {rows.map((row, at) => (
              <tr key={keyOf?.(row) ?? at} class={classOf?.(row)}>
                <th scope="row">
                  {cell(row, name)}
                  {bar && <div class="bar-below">{cell(row, bar)}</div>}
                </th>
                {others.map((column, place) => (
                  <td key={place} class={column.look}>
                    {cell(row, column)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <div class="table-foot">
        {foot}
        <Action class="plain" label={`Download ${label}`} work={save}>
          Download
        </Action>
      </div>
    </>
  );
}
