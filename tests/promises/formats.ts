// Every kind of output as JSON, laid out so that what a later release may add is an added key.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Format = 'json' | 'jsonl' | 'csv' | 'prometheus' | 'text';

/** A cell's key has its place and its column's name, so only columns at the end can be added. */
function readCsv(text: string): Json[] {
  const rows: string[][] = [[]];
  for (const [, quoted, plain, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n)/gy)) {
    rows[rows.length - 1].push(quoted?.replaceAll('""', '"') ?? plain);
    if (end !== ',') rows.push([]);
  }
  rows.pop();
  return rows.map((row) => Object.fromEntries(row.map((cell, at) => [`${at + 1}:${rows[0][at]}`, cell])));
}

/** The families with their types, and the series with their labels. Their values are left out. */
function readPrometheus(text: string): Json {
  const types = [...text.matchAll(/^# TYPE (\w+) (\w+)$/gm)].map(([, family, type]) => [family, type]);
  const series: Record<string, Record<string, true>> = {};
  for (const [, name, labels = ''] of text.matchAll(/^(\w+)(?:\{(.*)\})? /gm)) {
    series[name] ??= {};
    for (const [pair, label] of labels.matchAll(/(\w+)="(?:[^"\\]|\\.)*"/g)) {
      series[name][label === 'le' ? pair : label] = true;
    }
  }
  return { types: Object.fromEntries(types), series };
}

const READERS: Record<Format, (text: string) => Json> = {
  json: (text) => JSON.parse(text),
  jsonl: (text) => (text.match(/.+/g) ?? []).map((line) => JSON.parse(line)),
  csv: readCsv,
  prometheus: readPrometheus,
  text: (text) => text,
};

export const read = (format: Format, text: string): Json => (text === '' ? null : READERS[format](text));
