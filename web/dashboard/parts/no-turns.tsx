import type { VNode } from 'preact';
import { useLatestTurn } from '../data/questions';
import { DAY_MS, iso, MINUTE_MS } from '../state/period';
import { useView } from '../state/view';
import { formatTime } from '../words/times';
import { Loaded } from './card';
import { Link } from './link';

/** Why a view is empty, and the way out. */
export function NoTurns(): VNode {
  const view = useView();
  const latest = useLatestTurn();
  function reason(time?: string): [string, string, string] {
    if (!time && view.site.history_days) {
      const year = view.href({ since: '365d', from: null, to: null });
      return ['This site has no recent turn. Older ones may be in its history.', 'Show the last year', year];
    }
    if (!time) return ['This site has had no turn yet.', 'Set it up', view.page('setup')];
    if (view.filters.length > 0)
      return [
        'No turn of this period passes these filters.',
        'Take the filters out',
        view.href({ where: null }),
      ];
    const day = { since: null, from: iso(Date.parse(time) - DAY_MS), to: iso(Date.parse(time) + MINUTE_MS) };
    return [
      `There is no turn in this period. The latest was at ${formatTime(time)}.`,
      'Show the day up to then',
      view.href(day),
    ];
  }
  return (
    <Loaded live={latest}>
      {(turn) => {
        const [why, way, href] = reason(turn?.time);
        return (
          <div class="empty">
            <p>{why}</p>
            <Link class="button" href={href}>
              {way}
            </Link>
          </div>
        );
      }}
    </Loaded>
  );
}
