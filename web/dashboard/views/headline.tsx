import type { VNode } from 'preact';
import { formatCount, formatInterval, formatShare, formatValue } from '../format';
import type { Estimate, Figures, Report } from '../generated/api';
import { metricName, moreIs } from '../metrics';
import { gaveUpShare } from '../parts/group-table';
import { useView } from '../view';

interface Tile {
  name: string;
  value: string;
  detail: string;
  more?: string;
  change?: { text: string; up: boolean; tone?: 'better' | 'worse' };
}

const MEANINGS: Record<string, string> = {
  p50: 'Typical',
  p95: '1 in 20',
  p99: '1 in 100',
  p5: 'Slowest 5%',
};

function relative(now: number | null | undefined, before: number | null | undefined): Tile['change'] {
  if (now == null || !before) return undefined;
  return { text: `${Math.abs(100 * (now / before - 1)).toFixed(0)}%`, up: now >= before };
}

function points(now: number | null | undefined, before: number | null | undefined): Tile['change'] {
  if (now == null || before == null || Number.isNaN(before)) return undefined;
  return { text: `${Math.abs(100 * (now - before)).toFixed(1)} pts`, up: now >= before };
}

/** A change gets a colour only if the two intervals do not overlap. */
function percentileTile(metric: string, name: string, now: Estimate, before?: Estimate): Tile {
  const change = relative(now.value, before?.value);
  const more = moreIs(metric);
  const [lower, upper] = change?.up ? [before, now] : [now, before];
  if (change && lower?.high != null && upper?.low != null && lower.high < upper.low && more !== 'neither') {
    change.tone = change.up === (more === 'better') ? 'better' : 'worse';
  }
  return {
    name: `${MEANINGS[name]} (${name})`,
    value: formatValue(metric, now.value),
    detail:
      now.value != null && now.low == null && now.high == null
        ? 'too few to bound'
        : formatInterval(metric, now),
    change,
  };
}

export function Headline({ report, before }: { report: Report; before?: Figures }): VNode {
  const { metric, total, objectives } = report;
  const against = useView().query.has('from') ? 'the same hours of the days before' : 'the period before';
  const gaveUp = (figures: Figures): number => gaveUpShare(metric, figures);
  const unanswered = (total.unanswered ?? 0) / total.samples;
  const limit =
    objectives.length === 1 && objectives[0]?.metric === metric && !objectives[0].where
      ? objectives[0].at_most
      : null;
  const isSampled = total.estimated_turns !== total.samples;
  const tiles: Tile[] = [
    ...(moreIs(metric) === 'better' ? ['p50', 'p5'] : ['p50', 'p95', 'p99']).map((name) =>
      percentileTile(metric, name, total.percentiles[name] as Estimate, before?.percentiles[name]),
    ),
    {
      name: 'Goodput',
      value: formatShare(total.goodput),
      detail:
        limit != null
          ? `within ${formatValue(metric, limit)}`
          : `meet ${objectives.length === 1 ? 'the objective' : 'all objectives'}`,
      change: points(total.goodput, before?.goodput),
    },
    {
      name: 'Gave up',
      value: formatShare(gaveUp(total)),
      detail: `${formatShare(total.errors / total.samples)} errors`,
      more:
        unanswered > gaveUp(total) ? `${formatShare(unanswered)} gave up before the final answer` : undefined,
      change: points(gaveUp(total), before && gaveUp(before)),
    },
    {
      name: isSampled ? 'Turns, estimated' : 'Turns',
      value: formatCount(total.estimated_turns),
      detail: `${formatCount(total.measured)} measured`,
      change: relative(total.estimated_turns, before?.estimated_turns),
    },
  ];
  return (
    <>
      <div class="card-head">
        <h2>{metricName(metric)}</h2>
        <p class="note">
          {before?.samples ? `Changes are against ${against}.` : ''}
          {report.exact ? '' : ' Percentiles are within 1%.'}
          {report.mixed_sample_rates ? ' Sample rates differ, so some pages count for more.' : ''}
        </p>
      </div>
      {report.unattributed && <p class="notice">{report.unattributed.summary}</p>}
      {report.objective_problems?.map((problem) => (
        <p class="notice" key={problem}>
          {problem}
        </p>
      ))}
      <dl class="tiles">
        {tiles.map(({ name, value, detail, more, change }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd class="value">{value}</dd>
            <dd class="note">{detail}</dd>
            {change && (
              <dd class={`change ${change.tone ?? ''}`}>
                {Number.parseFloat(change.text) === 0
                  ? 'no change'
                  : `${change.up ? '↑' : '↓'} ${change.text} ${change.tone ?? ''}`}
              </dd>
            )}
            {more && <dd class="note">{more}</dd>}
          </div>
        ))}
      </dl>
    </>
  );
}
