// The collector's sentences are written for programmers. This says the same in the page's words.

import { DIMENSIONS } from './dimensions';
import { whoseName } from './filters';
import { capitalised, formatDuration, lowered } from './format';
import { METRIC_NAMES, metricName } from './metrics';

const METRIC = new RegExp(`\\b(${METRIC_NAMES.filter((name) => name.includes('_')).join('|')})\\b`, 'g');
const FILTER = new RegExp(`\\b(${Object.keys(DIMENSIONS).join('|')}|tag\\.[\\w-]+):\\S*[^\\s.,;]`, 'g');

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
