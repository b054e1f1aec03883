import type { VNode } from 'preact';
import { dimensionName } from '../dimensions';
import { formatCount, formatRange, formatShare, formatTime, formatValue } from '../format';
import type { Comparison, Difference } from '../generated/api';
import { metricName, moreIs } from '../metrics';
import { Card, Loaded } from '../parts/card';
import { PhaseBar, PhaseLegend, totalOf } from '../parts/phases';
import { filterName, Slices } from '../parts/slices';
import { Table } from '../parts/table';
import { useLive } from '../use-live';
import { type Changes, go, useView } from '../view';
import { PhaseMeans, ShareOfTurns } from './compared-parts';

const HOLDABLE = ['prompt_size', 'model', 'country', 'cache'];
const MOST_HELD = 3;
const RATES: Record<string, string> = {
  errors: 'Errors',
  abandoned: 'Gave up before the first token',
  unanswered: 'Gave up before the answer',
  goodput: 'Goodput',
};
const VERDICTS = {
  faster: 'B is faster than A',
  slower: 'B is slower than A',
  cannot_tell: 'Cannot tell which is faster',
};

export function Compare(): VNode {
  const view = useView();
  const given = ['a', 'b', 'a_from', 'a_to', 'b_from', 'b_to'].map((name): [string, string[]] => [
    name,
    view.query.getAll(name),
  ]);
  const before = view.periodBefore;
  const slices: Changes = given.some(([, values]) => values.length > 0)
    ? Object.fromEntries(given)
    : { a_from: before.from, a_to: before.to };
  const held = view.query.get('hold')?.split(',').filter(Boolean) ?? [];
  const share = view.query.getAll('share');
  const pathWith = (filters: string[]): string =>
    view.path('compare', {
      metric: view.metric,
      hold: held.join(),
      where: [...view.filters, ...filters],
      ...slices,
    });
  const live = useLive<Comparison>(pathWith([]), 60_000);

  const hold = (name: string): void =>
    go(
      view.href({
        hold: (held.includes(name) ? held.filter((other) => other !== name) : [...held, name]).join(),
      }),
    );
  return (
    <>
      <Card
        title="Compare two slices"
        note="With neither narrowed, A is the period before and B is this one."
      >
        <Slices />
        <fieldset class="row">
          <legend class="note">Give both slices the same mix of</legend>
          {HOLDABLE.map((name) => (
            <label key={name}>
              <input
                type="checkbox"
                checked={held.includes(name)}
                disabled={held.length >= MOST_HELD && !held.includes(name)}
                onChange={() => hold(name)}
              />{' '}
              {dimensionName(name)}
            </label>
          ))}
        </fieldset>
      </Card>
      <section class="card" aria-label="Verdict">
        <Loaded live={live}>
          {(comparison) => (
            <>
              <Verdict comparison={comparison} />
              {share.length > 0 && (
                <ShareOfTurns comparison={comparison} filters={share} path={pathWith(share)} />
              )}
              <PhaseMeans comparison={comparison} />
            </>
          )}
        </Loaded>
      </section>
    </>
  );
}

function title({ metric, verdict, regressed, too_few }: Comparison): string {
  if (regressed && verdict !== 'slower') return 'B has regressed';
  if (too_few) return 'Too few turns to tell';
  return moreIs(metric) === 'neither' ? 'More is neither better nor worse' : VERDICTS[verdict];
}

function Verdict({ comparison }: { comparison: Comparison }): VNode {
  const { metric, verdict, regressed, summary, percentiles, rates, phases } = comparison;
  const row = (
    name: string,
    { a, b, difference, low, high, change }: Difference,
    format: (value?: number | null) => string,
    step = format,
  ): (VNode | string)[] => {
    const signed = (value?: number | null): string =>
      value == null ? '?' : `${value < 0 ? '−' : '+'}${step(Math.abs(value))}`;
    const words = change === 'cannot_tell' ? 'cannot tell' : change;
    return [
      name,
      format(a),
      format(b),
      difference == null ? '–' : signed(difference),
      formatRange(signed(low), signed(high)),
      <span key="change" class={`change ${change}`}>
        {words}
      </span>,
    ];
  };
  const rows = [
    ...Object.entries(percentiles).map(([name, found]) =>
      row(name, found, (value) => formatValue(metric, value)),
    ),
    ...Object.entries(rates).map(([name, found]) =>
      row(RATES[name] ?? name, found, formatShare, (share) => `${(100 * (share ?? 0)).toFixed(2)} pts`),
    ),
  ];
  const sides = (['a', 'b'] as const).map((side) => ({
    side,
    ...comparison[side],
    times: (phase: string) => phases[phase]?.[side],
  }));
  const longest = Math.max(...sides.map(({ times }) => totalOf(times)));
  return (
    <>
      <h2 class={`verdict ${regressed ? 'worse' : verdict === 'faster' ? 'better' : ''}`}>
        {title(comparison)}
      </h2>
      <p>{summary}</p>
      <div class="sides">
        {sides.map(({ side, where, from, to, samples, left_out, times }) => (
          <div key={side}>
            <strong>{side.toUpperCase()}</strong> {where.map(filterName).join(', ')}
            <span class="note">
              {' '}
              {from && formatTime(from)} to {to && formatTime(to)}, {formatCount(samples)} turns
              {left_out > 0 && `; ${formatCount(left_out)} more have no counterpart`}
            </span>
            {metric === 'ttft_ms' && <PhaseBar times={times} longest={longest} />}
          </div>
        ))}
        {metric === 'ttft_ms' && longest > 0 && <PhaseLegend />}
      </div>
      <Table
        label="Differences"
        header={[metricName(metric), 'A', 'B', 'B − A', 'Interval', 'B is']}
        rows={rows}
      />
      <p class="note">All these intervals hold together 95% of the time.</p>
    </>
  );
}
