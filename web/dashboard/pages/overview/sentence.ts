import type { Estimate, Figures } from '../../generated/api';
import { isFew, lost, standingOf } from '../../words/figures';
import { counted, formatShare, formatValue, lowered } from '../../words/format';
import { isWait, metricName, moreIs, tailOf } from '../../words/metrics';

/** From this share on, the slowest 1 in 20 may all have gone unserved, and no percentile sees them. */
const NOTABLE_LOSS = 0.05;

function againstObjective(
  metric: string,
  tail: Estimate = {},
  limit: number | undefined,
  hasLosses: boolean,
): string {
  const side = standingOf(metric, { low: tail.value, high: tail.value }, limit);
  // Whoever was not served did not meet the objective either.
  if (side === 'unsure' || (side === 'within' && hasLosses)) return '';
  return `, ${standingOf(metric, tail, limit) === side ? '' : 'perhaps '}${side} your objective`;
}

/** How are we doing? */
export function headline(metric: string, total: Figures, limit?: number): string {
  const [typical, tail] = [total.percentiles.p50?.value, total.percentiles[tailOf(metric)]];
  const name = lowered(metricName(metric));
  const losses = lost(metric, total);
  if (typical == null)
    return losses > 0
      ? `${losses === total.samples ? 'Every turn' : `${formatShare(losses / total.samples)} of turns`} failed or was given up, and no ${name} was measured.`
      : `No turn here has a measurement of ${name}.`;

  const [usual, rare] = [typical, tail?.value].map((value) => formatValue(metric, value));
  const isWaited = isWait(metric) && !/^first_(byte|token|answer)/.test(metric);
  const opening = isWaited
    ? `People typically wait ${usual} for the ${name}`
    : `${metricName(metric)} is typically ${usual}`;
  const lostShare = isFew(total) ? `${losses} of ${total.samples}` : formatShare(losses / total.samples);
  const but = losses >= NOTABLE_LOSS * total.samples ? `, but ${lostShare} failed or gave up` : '';
  if (isFew(total)) return `${opening}, going by only ${counted(total.measured, 'turn')}${but}.`;

  const against = againstObjective(metric, tail, limit, but !== '');
  const further = moreIs(metric) === 'better' ? 'or less' : 'or more';
  return `${opening}${but ? ' and' : ', and'} 1 in 20 ${isWaited ? 'waits' : 'has'} ${rare} ${further}${against}${but}.`;
}
