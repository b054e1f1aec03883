// How are we doing?

import type { Estimate, Explanation, Figures, Point } from '../../generated/api';
import { isFew, losesMany, lost, standingOf } from '../../words/figures';
import { counted, formatShare, formatValue, listed, lowered } from '../../words/format';
import { isWait, metricName, moreIs, tailOf } from '../../words/metrics';
import { formatTime } from '../../words/times';

/** A gap is worth a word if so many turns would fit in it at the pace before. */
const MISSED_TURNS = 20;
const LASTING = {
  slower: 'some turns are slower',
  failing: 'more turns are lost',
  mix: 'more turns are slow ones',
};

/** What is wrong at the period's end. The figures of the whole period can hide it. */
export function troubleNow(
  series: Point[],
  explanation: Explanation | undefined,
  firing: number,
): string | undefined {
  const [first, last] = [
    series.findIndex(({ samples }) => samples > 0),
    series.findLastIndex(({ samples }) => samples > 0),
  ];
  const pace = series.reduce((sum, { samples }) => sum + samples, 0) / (last - first + 1);
  const empty = series.slice(last + 1);
  // The last interval has only just begun.
  if (empty[0] && pace * (empty.length - 1) >= MISSED_TURNS)
    return `no turn has come since ${formatTime(empty[0].time)}`;
  const cause = explanation?.causes.find(({ to }) => !to);
  if (cause) return `since ${formatTime(cause.from)} ${LASTING[cause.kind]}`;
  return firing > 0 ? `${counted(firing, 'alert')} ${firing > 1 ? 'are' : 'is'} firing` : undefined;
}

function againstObjective(
  metric: string,
  tail: Estimate = {},
  limit: number | undefined,
  isTroubled: boolean,
): string {
  const side = standingOf(metric, { low: tail.value, high: tail.value }, limit);
  if (side === 'unsure' || (side === 'within' && isTroubled)) return '';
  return `, ${standingOf(metric, tail, limit) === side ? '' : 'perhaps '}${side} your objective`;
}

export function headline(metric: string, total: Figures, limit?: number, trouble?: string): string {
  const [typical, tail] = [total.percentiles.p50?.value, total.percentiles[tailOf(metric)]];
  const name = lowered(metricName(metric));
  const losses = lost(metric, total);
  if (typical == null && losses === total.samples) return 'Every turn failed or was given up.';

  const lostShare = isFew(total) ? `${losses} of ${total.samples}` : formatShare(losses / total.samples);
  const troubles = [losesMany(metric, total) && `${lostShare} failed or gave up`, trouble].flatMap(
    (it) => it || [],
  );
  const also = (word: string): string => (troubles.length > 0 ? `, ${word} ${listed(troubles)}` : '');
  if (typical == null) return `No turn here has a measurement of ${name}${also('and')}.`;

  const [usual, rare] = [typical, tail?.value].map((value) => formatValue(metric, value));
  const isWaited = isWait(metric) && !/^first_(byte|token|answer)/.test(metric);
  const opening = isWaited
    ? `People typically wait ${usual} for the ${name}`
    : `${metricName(metric)} is typically ${usual}`;
  if (isFew(total)) return `${opening}, going by only ${counted(total.measured, 'turn')}${also('but')}.`;

  const against = againstObjective(metric, tail, limit, troubles.length > 0);
  const rarely = `1 in 20 ${isWaited ? 'waits' : 'has'} ${rare} ${moreIs(metric) === 'better' ? 'or less' : 'or more'}`;
  return `${opening} and ${rarely}${against}${also(against ? 'and' : 'but')}.`;
}
