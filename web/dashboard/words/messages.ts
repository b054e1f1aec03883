// The collector's sentences are written for programmers. These say the same in the page's words.

import { ApiError } from '../data/api';
import { DIMENSIONS } from './dimensions';
import { whoseName } from './filters';
import { capitalised, formatDuration, lowered } from './format';
import { METRIC_NAMES, metricName } from './metrics';

const METRIC = new RegExp(`\\b(${METRIC_NAMES.filter((name) => name.includes('_')).join('|')})\\b`, 'g');
const FILTER = new RegExp(`\\b(${Object.keys(DIMENSIONS).join('|')}|tag\\.[\\w-]+):\\S*[^\\s.,;]`, 'g');
const LINK_MISTAKES: [RegExp, string][] = [
  [/^(since|from|to|give since|at_|[ab]_(from|to))/, 'This period cannot be read. Choose another.'],
  [/^unknown (metric|number)/, 'There is no such metric. Choose another.'],
  [/^unknown (dimension|field)|^the filter/, 'A filter or a grouping here is unknown. Take it out.'],
];

export function plainly(sentence: string): string {
  const plain = sentence
    .replace(/; known: .*/, '')
    .replace(FILTER, (filter) => whoseName([filter]))
    .replace(/(?<= in |and |, )goodput/, 'turns within objective')
    .replace(METRIC, (metric) => lowered(metricName(metric)))
    .replace(/(?<![\d,.])[\d.]+(?= ms\b) ms/g, (ms) => formatDuration(Number.parseFloat(ms)))
    .replace(
      /\bthe last (\d+)([mh])\b/,
      (_, count, unit) => `the last ${count} ${unit === 'm' ? 'min' : 'h'}`,
    );
  return (/^p\d|^"/.test(plain) ? plain : capitalised(plain)).replace(/[^.?!]$/, '$&.');
}

/** Why a view could not be read. */
export function readingProblem(error: ApiError): string {
  if (error.status === 401) return 'Sign in to see this.';
  if (error.isOutage) return `${plainly(error.message)} Trying again…`;
  return LINK_MISTAKES.find(([cause]) => cause.test(error.message))?.[1] ?? plainly(error.message);
}

/** Why a change was not made. */
export function changeProblem(error: Error): string {
  if (!(error instanceof ApiError)) return error.message;
  if (error.status === 401) return 'You are signed out. Sign in, and try again.';
  if (error.status !== undefined) return plainly(error.message);
  return 'The collector did not answer, so this may not have gone through. What you typed is kept.';
}
