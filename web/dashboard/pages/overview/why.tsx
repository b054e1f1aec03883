import type { VNode } from 'preact';
import { readingProblem } from '../../data/problems';
import { useFiring } from '../../data/questions';
import { type Live, SELDOM, useLive } from '../../data/use-live';
import type { Explanation } from '../../generated/api';
import { Causes } from '../../parts/causes';
import { Link } from '../../parts/link';
import { useView } from '../../state/view';
import { counted, lowered } from '../../words/format';
import { moreIs } from '../../words/metrics';
import { formatStretch, formatTime } from '../../words/times';
import { groupName } from '../alerts/words';

const MOST_ALERTS = 3;

/** Of the stretch that was asked about, or else of whatever got worse in the period. */
export function useExplanation(isWanted: boolean): Live<Explanation> | undefined {
  const view = useView();
  const [at_from = null, at_to = null] = ['at_from', 'at_to'].map((name) => view.query.get(name));
  const canWorsen = moreIs(view.metric) !== 'neither';
  const live = useLive<Explanation>(
    isWanted && canWorsen && view.path('explain', { metric: view.metric, at_from, at_to }),
    SELDOM,
  );
  return canWorsen ? live : undefined;
}

export function Why({ live: { data, error } }: { live: Live<Explanation> }): VNode {
  const view = useView();
  const from = view.query.get('at_from');
  const when = from ? lowered(formatStretch(from, view.query.get('at_to'))) : 'in this period';
  const back = from && <Link href={view.href({ at_from: null, at_to: null })}>Look at the whole period</Link>;
  const quiet = data?.too_few
    ? `Too few turns to tell whether anything got worse ${when}.`
    : `Nothing got worse than usual ${when}.`;
  return (
    <section
      class={data?.changed ? 'why trouble' : 'why'}
      aria-label="Explanation"
      aria-busy={!data && !error}
    >
      {data?.changed ? (
        <>
          <Causes explanation={data} within={view.filters} />
          {back && <p>{back}</p>}
        </>
      ) : (
        <p>
          {error ? readingProblem(error) : data ? quiet : `Looking for what changed ${when}…`} {back}
        </p>
      )}
    </section>
  );
}

export function FiringNow(): VNode | null {
  const view = useView();
  const firing = useFiring().data ?? [];
  if (firing.length === 0) return null;
  return (
    <section class="why trouble" aria-label="Firing alerts">
      {firing.slice(0, MOST_ALERTS).map(({ id, rule, key, fired_at }) => (
        <p key={id}>
          <span class="badge worse">Firing</span> <Link href={view.page('alerts')}>{rule}</Link> for{' '}
          {lowered(groupName(key))}, since {formatTime(fired_at)}
        </p>
      ))}
      {firing.length > MOST_ALERTS && <p>And {counted(firing.length - MOST_ALERTS, 'other')}.</p>}
    </section>
  );
}
