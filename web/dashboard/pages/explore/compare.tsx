import type { VNode } from 'preact';
import { useComparison } from '../../data/questions';
import type { Comparison } from '../../generated/api';
import { Card, Loaded } from '../../parts/card';
import { go } from '../../state/address';
import { useView } from '../../state/view';
import { dimensionName } from '../../words/dimensions';
import { filterName } from '../../words/filters';
import { counted, formatCount } from '../../words/format';
import { plainly } from '../../words/messages';
import { moreIs } from '../../words/metrics';
import { formatSpan } from '../../words/times';
import { Differences, PhaseMeans, ShareOfTurns } from './differences';
import { Slices } from './slices';

const SLICING = ['a', 'b', 'a_from', 'a_to', 'b_from', 'b_to'];
const HOLDABLE = ['prompt_size', 'model', 'country', 'cache'];
const MOST_HELD = 3;
const VERDICTS = {
  faster: 'B is faster than A',
  slower: 'B is slower than A',
  cannot_tell: 'Cannot tell which is faster',
};

function title({ metric, verdict, regressed, too_few }: Comparison): string {
  if (regressed && verdict !== 'slower') return 'B has regressed';
  if (too_few) return 'Too few turns to tell';
  return moreIs(metric) === 'neither' ? 'More is neither better nor worse' : VERDICTS[verdict];
}

export function Compare(): VNode {
  const view = useView();
  const given = SLICING.filter((name) => view.query.has(name));
  const slices =
    given.length > 0 ? Object.fromEntries(given.map((name) => [name, view.query.getAll(name)])) : undefined;
  const held = view.query.get('hold')?.split(',').filter(Boolean) ?? [];
  const share = view.query.getAll('share');
  const live = useComparison({ hold: held.join() }, slices);
  const ofShare = useComparison(
    share.length > 0 ? { hold: held.join(), where: [...view.filters, ...share] } : undefined,
    slices,
  );
  const toggled = (name: string): string[] =>
    held.includes(name) ? held.filter((it) => it !== name) : [...held, name];
  return (
    <>
      <Card
        title="Two slices side by side"
        note="With neither narrowed, A is the period before and B is this one."
      >
        <Slices />
        <fieldset class="row">
          <legend class="note">Give both the same mix of</legend>
          {[...new Set([...HOLDABLE, ...held])].map((name) => (
            <label key={name}>
              <input
                type="checkbox"
                checked={held.includes(name)}
                disabled={held.length >= MOST_HELD && !held.includes(name)}
                onChange={() => go(view.href({ hold: toggled(name).join() }))}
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
              {comparison.a.samples + comparison.b.samples > 0 && <Differences comparison={comparison} />}
              {ofShare.data && <ShareOfTurns all={comparison} some={ofShare.data} filters={share} />}
            </>
          )}
        </Loaded>
      </section>
      {live.data && <PhaseMeans comparison={live.data} />}
    </>
  );
}

function Verdict({ comparison }: { comparison: Comparison }): VNode {
  const { verdict, regressed, summary } = comparison;
  return (
    <>
      <h2 class={`sentence ${regressed ? 'worse' : verdict === 'faster' ? 'better' : ''}`}>
        {title(comparison)}
      </h2>
      <p>{plainly(summary)}</p>
      <dl class="sides">
        {(['a', 'b'] as const).map((side) => {
          const { where, from, to, samples, left_out } = comparison[side];
          return (
            <div key={side}>
              <dt>
                {side.toUpperCase()}: {where.map(filterName).join(', ') || 'All turns'}
              </dt>
              <dd class="note">
                {from && to && `${formatSpan(Date.parse(from), Date.parse(to))} · `}
                {counted(samples, 'turn')}
                {left_out > 0 && `; ${formatCount(left_out)} more have no counterpart`}
              </dd>
            </div>
          );
        })}
      </dl>
    </>
  );
}
