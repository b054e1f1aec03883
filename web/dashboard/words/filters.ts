// Filters as the API spells them, such as `country:DE,FR`, and as people say them.

import { dimensionName, type Key, valueName } from './dimensions';
import { formatValue, listed, lowered } from './format';
import { METRIC_NAMES, metricName } from './metrics';

export interface Filter {
  field: string;
  sign: string;
  /** An empty one stands for turns without the field. */
  values: string[];
}

export const SIGNS: Record<string, string> = {
  ':': 'is',
  '!=': 'is not',
  '^=': 'starts with',
  '>': 'is over',
  '>=': 'is at least',
  '<': 'is under',
  '<=': 'is at most',
};
const OTHER_SPELLINGS: Record<string, string> = { '=': ':', '!:': '!=', '≠': '!=', '≥': '>=', '≤': '<=' };
export const ANY_SIGN = /![:=]|\^=|[<>]=?|[:=≠≥≤]/;

export function plainSign(sign: string): string {
  return OTHER_SPELLINGS[sign] ?? sign;
}

export function readFilter(text: string): Filter {
  const [, field = text, sign = ':', list = ''] = text.match(`^(.*?)(${ANY_SIGN.source})(.*)$`) ?? [];
  // A backslash escapes, and a comma before a space is prose.
  const values = [...`,${list}`.matchAll(/,((?:\\[\\,]|, |[^,])*)/g)];
  return {
    field,
    sign: plainSign(sign),
    values: values.map(([, it = '']) => it.replace(/\\([\\,])/g, '$1')),
  };
}

export function spellFilter({ field, sign, values }: Filter): string {
  return `${field}${sign}${values.map((value) => value.replace(/[\\,]/g, '\\$&')).join()}`;
}

export function fieldName(field: string): string {
  return METRIC_NAMES.includes(field) ? metricName(field) : dimensionName(field);
}

function valuesName({ field, values }: Filter): string {
  const isNumber = (value: string): boolean => METRIC_NAMES.includes(field) && /^[\d.]+$/.test(value);
  const name = (value: string): string =>
    isNumber(value) ? formatValue(field, +value) : valueName(field, value);
  return listed(values.map(name), 'disjunction');
}

/** `country:DE,FR` as "Country is Germany or France". */
export function filterName(text: string): string {
  const filter = readFilter(text);
  return `${fieldName(filter.field)} ${SIGNS[filter.sign]} ${valuesName(filter)}`;
}

/** Such as `model large and backend eu-west`. */
export function whoseName(filters: string[]): string {
  const name = ({ field, sign, values }: Filter): string =>
    [
      lowered(fieldName(field)),
      sign !== ':' && SIGNS[sign]?.replace('is ', ''),
      valuesName({ field, sign, values }),
    ]
      .filter(Boolean)
      .join(' ');
  return listed(filters.map(readFilter).map(name));
}

/** A second value of a field widens its list, since no turn could pass two filters on it. */
export function withFilter(filters: string[], added: Filter): string[] {
  const isReplaced = ({ field, sign }: Filter): boolean => field === added.field && sign === added.sign;
  const isList = !/[<>]/.test(added.sign) && !METRIC_NAMES.includes(added.field) && added.field !== 'id';
  const earlier = filters.map(readFilter).filter((filter) => isList && isReplaced(filter));
  const values = [...new Set([...earlier, added].flatMap((filter) => filter.values))];
  return [...filters.filter((text) => !isReplaced(readFilter(text))), spellFilter({ ...added, values })];
}

export function without(filters: string[], fields: string[]): string[] {
  return filters.filter((text) => !fields.includes(readFilter(text).field));
}

/** The filters with those of a group, which take the place of any on the same dimensions. */
export function withGroup(filters: string[], key: Key): string[] {
  // Turns without a city are one group, wherever they are.
  const isNowhere = Object.values(key)[0] === null && !('network' in key);
  const parts = Object.entries(key).slice(0, isNowhere ? 1 : undefined);
  const own = parts.map(([field, value]) => spellFilter({ field, sign: ':', values: [value ?? ''] }));
  const fields = parts.map(([field]) => field);
  return [...without(filters, fields), ...own];
}

/** Whether they look for particular turns. */
export function hasId(filters: string[]): boolean {
  return without(filters, ['id', 'trace_id']).length < filters.length;
}
