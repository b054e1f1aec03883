import type { VNode } from 'preact';
import { Around, Mistake, Select } from '../../parts/form';
import { MetricPicker } from '../../parts/pickers';
import { useView } from '../../state/view';
import { isWait, moreIs, percentileName, percentilesOf } from '../../words/metrics';
import { readNumber } from '../../words/typed';
import {
  type Condition,
  conditionFor,
  conditionName,
  KINDS,
  readCondition,
  spellCondition,
  unitsOf,
} from './words';

/** The condition as the collector takes it. */
export function checkedCondition(when: string): string {
  const condition = readCondition(when);
  if (!condition.sign) return when;
  const { unit, sign } = condition;
  const amount = readNumber(condition.amount);
  if (amount === undefined)
    throw new Mistake(
      'when',
      'Give the limit as a plain number, such as 2 or 2.5, and choose its unit beside it.',
    );
  if (unit === '%' && amount > 100) throw new Mistake('when', 'Give a share from 0 to 100.');
  if (unit === 'x' && amount < 1)
    throw new Mistake('when', 'Give 1 or more. At 1, the budget lasts exactly.');
  if (unit.includes('usual') && (sign.startsWith('>') ? amount <= 1 : amount >= 1))
    throw new Mistake(
      'when',
      `That would fire on a usual day. Try ${sign.startsWith('>') ? '1.5' : '0.9'} times the usual.`,
    );
  return spellCondition({ ...condition, amount: String(amount) });
}

/** One field of the draft, since its parts mean something only together. */
export function ConditionField(): VNode {
  const { site } = useView();
  return (
    <Around name="when" label="Fire when" say={conditionName} isWide>
      {({ id, ...wiring }, draft) => {
        const condition = readCondition(String(draft.values.when));
        const { kind, percentile, metric, sign, amount, unit } = condition;
        const set = (parts: Partial<Condition>): void =>
          draft.set('when', spellCondition({ ...condition, ...parts }));
        const setMetric = (picked: string): void => {
          const isAlike =
            moreIs(picked) === moreIs(metric) && unit in unitsOf({ ...condition, metric: picked });
          if (isAlike || kind !== 'percentile') set({ metric: picked });
          else draft.set('when', conditionFor(kind, picked));
        };
        const percentiles = percentilesOf(metric).map((it) => [
          it,
          percentileName(metric, it) === it ? it : `${percentileName(metric, it)} (${it})`,
        ]);
        return (
          <div class="row">
            <Select
              id={id}
              names={{
                ...KINDS,
                ...(kind === 'abandoned' && { abandoned: 'People leave before the first token' }),
              }}
              value={kind}
              onPick={(it) => draft.set('when', conditionFor(it, site.headline_metric))}
            />
            {kind === 'gave up' && 'before the'}
            {metric && (
              <MetricPicker
                label="Metric"
                value={metric}
                fits={kind === 'percentile' ? undefined : isWait}
                onPick={setMetric}
              />
            )}
            {percentile && (
              <Select
                aria-label="Percentile"
                names={Object.fromEntries(percentiles)}
                value={percentile}
                onPick={(it) => set({ percentile: it })}
              />
            )}
            {sign && (
              <span class="row">
                {kind === 'goodput' && 'so that those within it are '}
                {sign.startsWith('>') ? 'over' : 'under'}
                <input
                  {...wiring}
                  class="amount"
                  aria-label="Limit"
                  inputMode="decimal"
                  value={amount}
                  onInput={(event) => set({ amount: event.currentTarget.value })}
                />
                <Select
                  aria-label="Unit"
                  names={unitsOf(condition)}
                  value={unit}
                  onPick={(it) => set({ unit: it })}
                />
              </span>
            )}
          </div>
        );
      }}
    </Around>
  );
}
