import { csvFormatRows } from 'd3-dsv';
import type { View } from '../state/view';
import { filterName } from '../words/filters';
import { localIso } from '../words/times';

export type Value = string | number | null | undefined;

/** Without it, Excel reads UTF-8 as the local code page. */
const BYTE_ORDER_MARK = '\uFEFF';
const LONGEST_SUBJECT = 100;

function spell(value: Value): string {
  if (typeof value === 'number') return Number.isFinite(value) ? String(Number(value.toFixed(4))) : '';
  // A spreadsheet would run such text as a formula.
  return (value ?? '').replace(/^\s*[=+\-@＝＋－＠]|^[\t\r]/, "'$&");
}

function fileName({ site, filters, period }: View, label: string): string {
  const slug = (...parts: string[]): string =>
    parts
      .join(' ')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? '';
  const subject = slug(
    site.name,
    site.simulated ? 'simulated' : '',
    label,
    ...filters.map(filterName),
    period.name,
  );
  return `${subject.slice(0, LONGEST_SUBJECT)}-${localIso(Date.now()).replaceAll(':', '')}.csv`;
}

/** Saves a table, whose first row is its header. */
export function download(view: View, label: string, table: Value[][]): void {
  const marked = view.site.simulated ? table.map((row, at) => [...row, at ? 'true' : 'Simulated']) : table;
  const text = `${BYTE_ORDER_MARK}${csvFormatRows(marked.map((row) => row.map(spell)))}\n`;
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text], { type: 'text/csv;charset=utf-8' }));
  link.download = fileName(view, label);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
