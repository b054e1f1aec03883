import type { VNode } from 'preact';
import { useLive } from '../../data/use-live';
import type { Change, Comparison, Difference, Estimate, Report, Waiting } from '../../generated/api';
import { ALL_TIME } from '../../state/period';
import { useView } from '../../state/view';
import { gaveUp, losesMany, lost } from '../../words/figures';
import {
  counted,
  formatCount,
  formatDuration,
  formatInterval,
  formatShare,
  formatValue,
} from '../../words/format';
import { isWait, percentileName, tailOf } from '../../words/metrics';

const DURING: Record<string, string> = { wait: 'for a token', reasoning: 'on reasoning', tool: 'on a tool' };

interface Moved {
  text: string;
  change?: Change;
}

interface Tile {
  name: string;
  value: string;
  detail: string;
  moved?: Moved;
  isBad?: boolean;
}

/** Only a change beyond chance has a figure. */
function moved(
  found: Difference | undefined,
  size: (found: { a: number; b: number }) => string,
): Moved | undefined {
  const { a, b, change } = found ?? {};
  if (a == null || b == null) return undefined;
  if (change === 'cannot_tell') return { text: 'no clear change' };
  return { text: `${b > a ? '↑' : '↓'} ${size({ a, b })} ${change}`, change };
}

function points({ a, b }: { a: number; b: number }): string {
  return `${Math.abs(100 * (b - a)).toFixed(Math.abs(b - a) < 0.001 ? 2 : 1)} points`;
}

/** Failures and giving up are judged apart. The sum has moved if either has moved its way. */
function lossesMoved({ metric, rates }: Comparison): Moved | undefined {
  const isOfFirstToken = isWait(metric) && !metric.includes('answer');
  const both = [rates.errors, isOfFirstToken ? rates.abandoned : rates.unanswered];
  const [a = 0, b = 0] = (['a', 'b'] as const).map((side) =>
    both.reduce((sum, it) => sum + (it[side] ?? Number.NaN), 0),
  );
  const way = b > a ? 'worse' : 'better';
  const change = both.some((it) => it.change === way) ? way : 'cannot_tell';
  return Number.isNaN(a + b) ? undefined : moved({ a, b, change }, points);
}

function isUnbounded({ value, low, high }: Estimate = {}): boolean {
  return value != null && (low == null || high == null);
}

function tilesOf({ metric, total, objectives }: Report, comparison?: Comparison): Tile[] {
  const judged = comparison?.too_few ? undefined : comparison;
  const percentile = (id: string): Tile => ({
    name: percentileName(metric, id),
    value: formatValue(metric, total.percentiles[id]?.value),
    detail: `${id}, with a 95% interval of ${formatInterval(metric, total.percentiles[id])}`,
    moved:
      moved(judged?.percentiles[id], ({ a, b }) =>
        a > 0 ? `${Math.max(1, Math.round(Math.abs(100 * (b / a - 1))))}%` : formatValue(metric, b),
      ) ?? (isUnbounded(total.percentiles[id]) ? { text: 'too few to be sure' } : undefined),
  });
  const isSampled = total.estimated_turns !== total.samples;
  return [
    percentile('p50'),
    percentile(tailOf(metric)),
    {
      name: objectives.length > 1 ? 'Within objectives' : 'Within objective',
      value: formatShare(total.goodput),
      detail: 'Goodput: the share of turns that meet every objective',
      moved: moved(judged?.rates.goodput, points),
    },
    {
      name: 'Failed or gave up',
      value: formatShare(lost(metric, total) / total.samples),
      detail: `${formatCount(total.errors)} failed and ${formatCount(gaveUp(metric, total))} gave up`,
      moved: judged && lossesMoved(judged),
      isBad: losesMany(metric, total),
    },
    {
      name: isSampled ? 'Turns, estimated' : 'Turns',
      value: formatCount(total.estimated_turns),
      detail: `${counted(total.samples, 'sample')}, of which ${formatCount(total.measured)} have this metric`,
      moved:
        comparison?.a.samples && !isSampled
          ? { text: `${formatCount(comparison.a.samples)} before` }
          : undefined,
    },
  ];
}

export function Tiles({ report, comparison }: { report: Report; comparison?: Comparison }): VNode {
  return (
    <dl class="tiles">
      {tilesOf(report, comparison).map(({ name, value, detail, moved, isBad }) => (
        <div key={name} title={detail}>
          <dt>{name}</dt>
          <dd class={isBad ? 'value worse' : 'value'}>{value}</dd>
          <dd class={`moved ${moved?.change ?? ''}`}>{moved?.text}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Turns that have not ended are in no report, so a total hang shows only here. */
export function WaitingNow(): VNode | null {
  const path = useView().path('waiting', ALL_TIME);
  const { data } = useLive<Waiting>(path, { pauseMs: 5_000 });
  if (!data?.waiting) return null;
  const parts = Object.entries(data.during)
    .filter(([, count]) => count > 0)
    .map(([activity, count]) => `${formatCount(count)} ${DURING[activity]}`);
  return (
    <p class="notice" role="status">
      <strong>{formatCount(data.waiting)} waiting now</strong> for 10 s or more: {parts.join(', ')}. The
      longest has waited {formatDuration(data.longest_ms)}.
    </p>
  );
}
