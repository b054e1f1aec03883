// A rule's condition as the collector spells it, as the editor holds it, and in words.

import type { Alert } from '../../generated/api';
import { dimensionName, keyName } from '../../words/dimensions';
import { lowered } from '../../words/format';
import { plainly } from '../../words/messages';
import { isDuration, metricName, moreIs, tailOf } from '../../words/metrics';

export const KINDS: Record<string, string> = {
  percentile: 'A metric gets worse',
  errors: 'Turns fail',
  'gave up': 'People give up',
  goodput: 'Turns miss the objective',
  'burn rate': 'The error budget burns',
  waiting: 'Many people are waiting now',
  silence: 'No turn comes',
  'unusual silence': 'No turn comes, when some usually do',
};

export interface Condition {
  kind: string;
  percentile: string;
  /** Of a percentile, or the wait that people give up before. */
  metric: string;
  sign: string;
  /** As it is typed. */
  amount: string;
  unit: string;
}

const USUAL = 'x usual';

export function unitsOf({ kind, metric }: Condition): Record<string, string> {
  const usual = { [USUAL]: 'times the usual' };
  if (kind === 'waiting') return { '': 'people' };
  if (kind === 'burn rate') return { x: 'times as fast as it may' };
  if (kind !== 'percentile') return { '%': '% of turns', ...usual };
  return isDuration(metric)
    ? { ' s': 'seconds', ' ms': 'ms', ...usual }
    : { '': lowered(metricName(metric)), ...usual };
}

export function readCondition(when: string): Condition {
  const [, measure = when, sign = '', amount = '', unit = ''] =
    when.match(/^(.*?) ([<>]=?) (.*?)( ms| s|%|x usual|x)?$/) ?? [];
  const [, percentile = '', metric = ''] = measure.match(/^(?:(p[\d.]+)|gave up before) (.*)$/) ?? [];
  const kind = percentile ? 'percentile' : metric ? 'gave up' : measure;
  return { kind, percentile, metric, sign, amount, unit };
}

export function spellCondition({ kind, percentile, metric, sign, amount, unit }: Condition): string {
  const measure =
    { percentile: `${percentile} ${metric}`, 'gave up': `gave up before ${metric}` }[kind] ?? kind;
  return sign ? `${measure} ${sign} ${amount}${unit}` : kind;
}

/** A sensible start. `metric` is for a percentile. */
export function conditionFor(kind: string, metric: string): string {
  const limit = moreIs(metric) === 'better' ? '< 20' : isDuration(metric) ? '> 2 s' : `> 2${USUAL}`;
  const starts: Record<string, string> = {
    percentile: `${tailOf(metric)} ${metric} ${limit}`,
    errors: 'errors > 5%',
    'gave up': 'gave up before final_answer_ms > 5%',
    goodput: 'goodput < 90%',
    'burn rate': 'burn rate > 6x',
    waiting: 'waiting > 20',
  };
  return starts[kind] ?? kind;
}

export function conditionName(when: string): string {
  const { kind, percentile, metric, sign, amount, unit } = readCondition(when);
  if (!sign) return KINDS[kind] ?? when;
  const subjects: Record<string, string> = {
    percentile: `${metricName(metric)} (${percentile})`,
    errors: 'Failed turns',
    abandoned: 'Turns given up before the first token',
    'gave up': `Turns given up before the ${lowered(metricName(metric))}`,
    goodput: 'Turns within objective',
    'burn rate': 'Burn rate of the error budget',
    waiting: 'People waiting now',
  };
  const limit = unit === USUAL ? `${amount} times the usual` : plainly(amount + unit).slice(0, -1);
  return `${subjects[kind] ?? kind} ${sign.startsWith('>') ? 'over' : 'under'} ${limit}`;
}

export function groupName(key: Alert['key']): string {
  const dimension = ['city', 'subdivision'].find((place) => place in key) ?? Object.keys(key)[0];
  return dimension ? `${dimensionName(dimension)} ${keyName(dimension, key)}` : 'All turns';
}
