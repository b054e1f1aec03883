import type { VNode } from 'preact';
import { useLive } from '../../data/use-live';
import type { RuleText, Survey, Watched } from '../../generated/api';
import { Loaded } from '../../parts/card';
import { Link } from '../../parts/link';
import { changed, hrefOfLink } from '../../state/address';
import { useView } from '../../state/view';
import { counted } from '../../words/format';
import { plainly } from '../../words/messages';
import { groupName } from './words';

const SHOWN = 10;
const STANDINGS = {
  breached: ['Past the limit', 'worse'],
  borderline: ['Could be chance', ''],
  within: ['Fine', 'better'],
  too_few: ['Too few turns', ''],
} as const;

export function queryOf({ when, where = [], by = null, window = null, min_count }: RuleText): string {
  return `${changed(new URLSearchParams(), { when, where, by, window, min_count: min_count?.toString() ?? null })}`;
}

/** What a rule, saved or not, would say now. */
export function Preview({ definition }: { definition: RuleText }): VNode {
  const live = useLive<Survey>(useView().route(`alerts/preview?${queryOf(definition)}`));
  const row = ({ key, standing, summary, count, link }: Watched): VNode => (
    <li key={JSON.stringify(key)}>
      <span class={`badge ${STANDINGS[standing][1]}`}>{STANDINGS[standing][0]}</span>{' '}
      <Link href={hrefOfLink(link)}>{groupName(key)}</Link>
      <p class="note">{standing === 'too_few' ? `${counted(count, 'turn')} to go by.` : plainly(summary)}</p>
    </li>
  );
  return (
    <div class="preview whole">
      {live.data?.problem && <p class="notice">{plainly(live.data.problem)}</p>}
      <Loaded live={live}>
        {({ groups }) =>
          groups.length === 0 ? (
            <p class="quiet">There are no turns to judge.</p>
          ) : (
            <>
              <ul>{groups.slice(0, SHOWN).map(row)}</ul>
              {groups.length > SHOWN && <p class="note">{`The worst ${SHOWN} of ${groups.length}.`}</p>}
            </>
          )
        }
      </Loaded>
    </div>
  );
}
