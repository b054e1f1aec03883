// Numbers and names as people type them.

/** Undefined if it is no number, or could be two: 1.000 is one or a thousand. */
export function readNumber(typed: string): number | undefined {
  const text = typed.replace(/[\s_]/g, '');
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(text) && text.endsWith('0')) return undefined;
  const plain = /^[1-9]\d{0,2}(,\d{3})+$/.test(text) ? text.replaceAll(',', '') : text.replace(',', '.');
  return /^(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : undefined;
}

const UNIT_MS: [RegExp, number][] = [
  [/^(ms|millisec(ond)?s?)$/i, 1],
  [/^(s|sec(ond)?s?)$/i, 1_000],
  [/^(m|min(ute)?s?)$/i, 60_000],
];

/** In milliseconds. A bare number is undefined, since 2 could be either unit. */
export function readDuration(typed: string): number | undefined {
  const [, amount = '', unit = ''] = typed.trim().match(/^(.*?)([a-z]*)$/i) ?? [];
  const [number, unitMs] = [readNumber(amount), UNIT_MS.find(([name]) => name.test(unit))?.[1]];
  return number === undefined || !unitMs ? undefined : Number((number * unitMs).toPrecision(12));
}

/** The name of a site or a rule, as the collector keeps it: `Slow turns` is `slow-turns`. */
export function readName(typed: string): string | undefined {
  return typed
    .trim()
    .toLowerCase()
    .replace(/\s+/g, '-')
    .match(/^[a-z\d][a-z\d_.-]{0,63}$/)?.[0];
}

/** Without letter case or accents, for a search. */
export function folded(text: string): string {
  return text.trim().toLowerCase().normalize('NFD').replace(/\p{M}/gu, '');
}
