// Compares the samples of a scenario with what happened.

import type { Played } from './chat';
import type { Sample } from './sink';

export interface Verdict {
  passed: boolean;
  /** Under `COLUMNS`. */
  cells: string[];
  /** A line for each turn. */
  details: string[];
}

interface Pair extends Played {
  samples: Sample[];
}

export const COLUMNS = ['stored', 'outcomes', 'transport', 'found_by', 'median error', 'worst error'];

const FRAME_MS = 16.7;
/** A median would hide one turn that was timed by the wrong text. */
const WORST_MS = 150;
/** Some UIs paint in lumps, which lengthens or shortens a pause. */
const RENDERING_MS = 400;
/** A beacon's trip makes a send look later than it was, never much earlier. */
const EARLY_MS = 250;

function median(values: number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const ms = (value?: number): string => (Number.isFinite(value) ? `${value?.toFixed(1)} ms` : '-');

function tally(values: (string | undefined)[]): string {
  const kinds = [...new Set(values)].filter((kind) => kind !== undefined);
  return kinds.map((kind) => `${values.filter((value) => value === kind).length} ${kind}`).join(', ') || '-';
}

function errorOf({ paintMs, samples }: Pair): number | undefined {
  const measured = samples[0]?.ttft_ms;
  return measured === undefined || paintMs === undefined ? undefined : Math.abs(measured - paintMs);
}

function faultOf(pair: Pair): string | undefined {
  const { turn, samples } = pair;
  if (samples.length !== 1) return `${samples.length} samples`;
  if (samples[0].outcome !== turn.outcome) return `should be ${turn.outcome}`;
  if (!turn.reply) return samples[0].ttft_ms === undefined ? undefined : 'should have no ttft_ms';
  const error = errorOf(pair);
  if (error === undefined) return 'no ttft_ms';
  if (error > WORST_MS) return `off by ${ms(error)}`;
  const { ttft_ms, final_answer_ms, silence_ms } = samples[0];
  if (final_answer_ms !== ttft_ms) return `final_answer_ms is ${ms(final_answer_ms)}`;
  const pause = turn.reply.longestPauseMs;
  const isRight =
    silence_ms === undefined ? pause < RENDERING_MS : Math.abs(silence_ms - pause) < RENDERING_MS;
  return isRight ? undefined : `silence_ms should be about ${ms(pause)}`;
}

const describeSample = ({ outcome, error_kind, ttft_ms, silence_ms, transport, found_by }: Sample): string =>
  [outcome, error_kind, ms(ttft_ms), `silence ${ms(silence_ms)}`, transport, found_by]
    .filter(Boolean)
    .join(' ');

function describePair(pair: Pair): string {
  const fault = faultOf(pair);
  const truth = `painted ${ms(pair.paintMs)} (frame done ${ms(pair.frameMs)})`;
  const stored = pair.samples.map(describeSample).join(' and ') || 'nothing';
  return `${pair.turn.name}: ${truth}, stored ${stored}${fault ? `  <- ${fault}` : ''}`;
}

export function judge(played: Played[], samples: Sample[]): Verdict {
  // Each sample goes to the latest turn sent before it, so that a missing one does not shift the rest.
  const turnOf = (sample: Sample): Played | undefined =>
    played.findLast(({ sentAt }) => sentAt <= sample.sentAt + EARLY_MS);
  const pairs = played.map((one) => ({
    ...one,
    samples: samples.filter((sample) => turnOf(sample) === one),
  }));
  const strays = samples.filter((sample) => !turnOf(sample));
  const errors = pairs.map(errorOf).filter((error) => error !== undefined);
  return {
    passed: strays.length === 0 && !pairs.some(faultOf) && median(errors) <= FRAME_MS,
    cells: [
      `${samples.length}/${played.length}`,
      tally(samples.map(({ outcome }) => outcome)),
      tally(samples.map(({ transport }) => transport)),
      tally(samples.map(({ found_by }) => found_by)),
      ms(median(errors)),
      ms(Math.max(...errors)),
    ],
    details: [
      ...strays.map((sample) => `before any turn: stored ${describeSample(sample)}  <- a false turn`),
      ...pairs.map(describePair),
    ],
  };
}
