import type { VNode } from 'preact';
import type { RuleText, Survey } from '../generated/api';
import { Empty, Loaded } from '../parts/card';
import { Link } from '../parts/link';
import { useLive } from '../use-live';
import { changed } from '../view';
import { groupName } from './group-name';

const SHOWN = 10;
const STANDINGS = {
  breached: ['Past the limit', 'worse'],
  borderline: ['Could be chance', ''],
  within: ['Fine', 'better'],
  too_few: ['Too few turns', ''],
} as const;

/** What a rule, saved or not, would say now. */
export function Preview({ path, definition }: { path: string; definition: RuleText }): VNode {
  const { when, where = [], by = null, window = null, min_count } = definition;
  const query = changed(new URLSearchParams(), {
    when,
    where,
    by,
    window,
    min_count: min_count?.toString() ?? null,
  });
  const live = useLive<Survey>(`${path}/preview?${query}`);
  const row = ({ key, standing, summary, link }: Survey['groups'][number]): VNode => (
    <li key={link}>
      <Link href={link}>{groupName(key)}</Link>{' '}
      <span class={`badge ${STANDINGS[standing][1]}`}>{STANDINGS[standing][0]}</span>
      <p class="note">{summary}</p>
    </li>
  );
  return (
    <div class="preview">
      {live.data?.problem && <p class="note worse">Note: {live.data.problem}.</p>}
      <Loaded live={live}>
        {({ groups }) =>
          groups.length === 0 ? (
            <Empty>There are no turns to judge.</Empty>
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
