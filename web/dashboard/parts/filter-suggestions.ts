// What the filter box offers for the text in it.

import { useEffect, useState } from 'preact/hooks';
import { useTags } from '../data/questions';
import { SELDOM, useLive } from '../data/use-live';
import type { Report, Tags } from '../generated/api';
import { useView } from '../state/view';
import { COMMON_DIMENSIONS, DIMENSIONS, valueName } from '../words/dimensions';
import { ANY_SIGN, type Filter, fieldName, plainSign, SIGNS, spellFilter, without } from '../words/filters';
import { isDuration, METRIC_NAMES } from '../words/metrics';
import { folded, readDuration, readNumber } from '../words/typed';
import { matches } from './pickers';

/** A filter, or the start of one to go on typing. */
export type Suggestion = { filter: Filter; turns?: number; isTyped?: boolean } | { start: string };

interface Known {
  field: string;
  value: string;
  turns: number;
}

/** Those whose values are found without naming the dimension. */
const SEARCHED = [...COMMON_DIMENSIONS, 'city', 'network', 'browser', 'os', 'outcome'];
const SAID_SIGNS = Object.entries(SIGNS).toSorted(([, a], [, b]) => b.length - a.length);
const TYPED = new RegExp(
  `^(.+?)(?:\\s*(${ANY_SIGN.source})|\\s+(${SAID_SIGNS.map(([, said]) => said).join('|')})(?:\\s|$))\\s*(.*)$`,
  'i',
);
const MOST_VALUES = 30;
const LIKELY_SECONDS_BELOW = 60;
const MOST_FIELDS = 8;
const TYPING_PAUSE_MS = 150;

export function startOf(field: string, sign = ':'): string {
  return `${fieldName(field)} ${SIGNS[sign]} `;
}

/** Such as `country is not Ger` or `ttft_ms>2s`, once it has a known field and a sign. */
function readTyped(
  text: string,
  fields: string[],
): { field: string; sign: string; rest: string } | undefined {
  const [, typed = '', sign, said, rest = ''] = text.trimStart().match(TYPED) ?? [];
  const name = typed.trim().toLowerCase();
  const isCalled = (...names: string[]): boolean => names.some((it) => it.toLowerCase() === name);
  const field =
    fields.find((id) => isCalled(id, fieldName(id))) ??
    fields.find((id) => isCalled(id.replace(/^tag\.|_ms$/, ''), id.replace('_per_s', ' per second'))) ??
    typed.trim().match(/^tag\.\S+$/)?.[0];
  const saidSign = SAID_SIGNS.find(([, words]) => words === said?.toLowerCase())?.[0];
  return field ? { field, sign: saidSign ?? plainSign(sign ?? ':'), rest: rest.trim() } : undefined;
}

function valuesIn(report?: Report): Known[] {
  const [field = ''] = report?.by ?? [];
  const turns = new Map<string, number>();
  for (const { key, samples } of report?.groups ?? [])
    turns.set(key?.[field] ?? '', (turns.get(key?.[field] ?? '') ?? 0) + samples);
  return [...turns].map(([value, count]) => ({ field, value, turns: count }));
}

/** Those with just that name first, then those that start with it. */
function found(known: Known[], text: string): Known[] {
  const namesOf = ({ field, value }: Known): string[] => [value, valueName(field, value)];
  const rank = (one: Known): number => {
    const names = namesOf(one).map(folded);
    if (text && names.includes(folded(text))) return 0;
    return names.some((name) => name.startsWith(folded(text))) ? 1 : 2;
  };
  const all = known.filter((one) => matches(text, ...namesOf(one)));
  return all.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_VALUES);
}

/** A time without a unit is offered in both, the likelier first. */
function amountsOf(field: string, typed: string): string[] {
  const [ms, bare] = [readDuration(typed), readNumber(typed)];
  if (!isDuration(field) || bare === undefined) return [isDuration(field) ? String(ms ?? typed) : typed];
  const both = [readDuration(`${bare}s`), bare].map(String);
  return [...new Set(bare < LIKELY_SECONDS_BELOW ? both : both.toReversed())];
}

function forField(field: string, sign: string, rest: string, known: Known[]): Suggestion[] {
  const isNumber = METRIC_NAMES.includes(field);
  if (/[<>]/.test(sign) || (isNumber && known.length === 0))
    return rest
      ? amountsOf(field, rest).map((amount) => ({ filter: { field, sign, values: [amount] }, isTyped: true }))
      : ['>', '<'].filter((other) => other !== sign).map((other) => ({ start: startOf(field, other) }));

  const exactly = (name: string): Known | undefined =>
    known.find(({ value }) => [value, valueName(field, value)].some((it) => folded(it) === folded(name)));
  const typed = found(known, rest).length > 0 ? [rest] : rest.split(/\s*,\s*|\s+or\s+/i);
  const last = typed.pop() ?? '';
  const earlier = typed.filter(Boolean).map((name) => exactly(name)?.value ?? name);
  const filterOf = (value: string): Filter => ({ field, sign, values: [...earlier, value] });
  const offered = sign === '^=' ? [] : found(known, last).filter(({ value }) => !earlier.includes(value));
  return [
    ...(rest ? [] : [{ start: startOf(field, sign === ':' ? '!=' : ':') }]),
    ...offered.map(({ value, turns }) => ({
      filter: filterOf(value),
      turns: earlier.length ? undefined : turns,
    })),
    ...(last && (sign === '^=' || !exactly(last)) ? [{ filter: filterOf(last), isTyped: true }] : []),
  ];
}

function forIds(text: string): Suggestion[] {
  // A whole `traceparent` header holds the trace's id as its second part.
  const [, id] = text.match(/^(?:00-)?([\da-f]{32})(?:-[\da-f]{16}-[\da-f]{2})?$/i) ?? [];
  const fields = text.startsWith('00-') ? ['trace_id'] : ['id', 'trace_id'];
  return id ? fields.map((field) => ({ filter: { field, sign: ':', values: [id.toLowerCase()] } })) : [];
}

function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

/** `within` are the filters of the turns whose values are offered. */
export function useSuggestions(text: string, isOpen: boolean, within: string[]): Suggestion[] {
  const view = useView();
  const tags = useTags(isOpen);
  const fields = [
    ...new Set([...COMMON_DIMENSIONS, ...tags, ...Object.keys(DIMENSIONS), ...METRIC_NAMES, 'trace_id']),
  ];
  const typed = readTyped(text, [...fields, 'id', 'page']);
  const words = text.trim().replace(/^not\s+/i, '');
  const sign = words === text.trim() ? ':' : '!=';
  const ids = forIds(words);
  const isSearch = isOpen && !typed && words.length > 1 && ids.length === 0;
  const prefix = useSettled(typed?.rest ?? words);

  const valuesPath = (by: string, ...more: string[]): string =>
    view.path('report', { by, percentiles: '50', where: [...without(within, [by]), ...more] });
  const listed =
    isOpen && typed && (typed.field in DIMENSIONS || typed.field.startsWith('tag.')) && typed.field;
  const own = useLive<Report>(listed && valuesPath(listed), SELDOM).data;
  // A customer among thousands is not on the first page.
  const rarePath =
    listed &&
    own?.other &&
    prefix &&
    valuesPath(listed, spellFilter({ field: listed, sign: '^=', values: [prefix] }));
  const rare = useLive<Report>(rarePath || undefined, SELDOM).data;
  // The list never changes, so the hooks keep their order.
  const searched = SEARCHED.map((by) => useLive<Report>(isSearch && valuesPath(by), SELDOM).data);
  const tagged = useLive<Tags>(
    isSearch && prefix !== '' && view.path('tags', { prefix, limit: '5', where: within }),
    SELDOM,
  ).data;

  if (typed) {
    const known = new Map([...valuesIn(own), ...valuesIn(rare)].map((one) => [one.value, one]));
    return forField(typed.field, typed.sign, typed.rest, [...known.values()]);
  }
  const tagValues = (tagged?.tags ?? []).flatMap(({ name, values }) =>
    values.map(({ value, samples }) => ({ field: `tag.${name}`, value, turns: samples })),
  );
  const values = found(
    [...searched.flatMap(valuesIn), ...tagValues].filter(({ value }) => value),
    words,
  );
  const named = words
    ? fields.filter((field) => matches(words, field, fieldName(field))).slice(0, MOST_FIELDS)
    : [...COMMON_DIMENSIONS, 'outcome', ...tags.slice(0, 4), view.metric];
  return [
    ...ids,
    ...named.map((field) => ({ start: startOf(field, METRIC_NAMES.includes(field) ? '>' : sign) })),
    ...values.map(({ field, value, turns }) => ({ filter: { field, sign, values: [value] }, turns })),
  ];
}
