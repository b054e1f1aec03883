// What the pages read from a report's figures.

import type { Estimate, Figures, Objective } from '../generated/api';
import { isWait, moreIs } from './metrics';

/** With fewer measured turns, nothing is coloured or ranked. */
export const FEW_TURNS = 30;

export function isFew({ measured }: Figures): boolean {
  return measured < FEW_TURNS;
}

/** Before the metric's wait ended or, if it is no wait, before the final answer. */
export function gaveUp(metric: string, { gave_up = 0, unanswered = 0 }: Figures): number {
  return isWait(metric) ? gave_up : unanswered;
}

/** The turns that failed or were given up. */
export function lost(metric: string, figures: Figures): number {
  return figures.errors + gaveUp(metric, figures);
}

/** From 1 in 20 on, a whole tail may have gone unserved, which no percentile sees. */
export function losesMany(metric: string, figures: Figures): boolean {
  return figures.samples > 0 && 20 * lost(metric, figures) >= figures.samples;
}

/** The strictest limit on the metric's bad side that holds for all the turns that pass `filters`. */
export function limitOf(objectives: Objective[], metric: string, filters: string[]): number | undefined {
  const isFloor = moreIs(metric) === 'better';
  const limits = objectives
    .filter((it) => it.metric === metric && (it.where ?? []).every((filter) => filters.includes(filter)))
    .flatMap((it) => (isFloor ? it.at_least : it.at_most) ?? []);
  return limits.length > 0 ? (isFloor ? Math.max : Math.min)(...limits) : undefined;
}

type Standing = 'past' | 'within' | 'unsure';

/** Of the whole interval, so that chance decides nothing. */
export function standingOf(metric: string, { low, high }: Estimate = {}, limit?: number): Standing {
  if (limit === undefined) return 'unsure';
  if (moreIs(metric) === 'better')
    return high != null && high < limit ? 'past' : low != null && low >= limit ? 'within' : 'unsure';
  return low != null && low > limit ? 'past' : high != null && high <= limit ? 'within' : 'unsure';
}
