import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useLive } from '../../data/use-live';
import type { Backtest as Answer, PastAlert, RuleText } from '../../generated/api';
import { Loaded } from '../../parts/card';
import { Link } from '../../parts/link';
import { hrefOfLink } from '../../state/address';
import { useView } from '../../state/view';
import { plainly } from '../../words/messages';
import { formatDay, formatStretch } from '../../words/times';
import { queryOf } from './preview';
import { groupName } from './words';

const LISTED = 5;
/** It reads a month of turns, so it waits until the typing has stopped. */
const SETTLED_MS = 600;
const HOURLY = { pauseMs: 3_600_000 };

/** When a rule that is being edited would have fired. `definition` is absent while it has a mistake. */
export function Backtest({ definition }: { definition?: RuleText }): VNode | null {
  const typed = definition && queryOf(definition);
  const [query, setQuery] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(setQuery, SETTLED_MS, typed);
    return () => clearTimeout(timer);
  }, [typed]);
  const view = useView();
  const live = useLive<Answer>(query && view.route(`alerts/backtest?${query}`), HOURLY);
  if (!typed) return null;
  return (
    <section class="preview whole" aria-label="In the last 30 days">
      <h3>In the last 30 days</h3>
      {live.error && query === typed && !live.error.isOutage ? (
        <p class="quiet">{plainly(live.error.message)}</p>
      ) : (
        <Loaded live={query === typed ? live : {}}>{(past) => <Past past={past} />}</Loaded>
      )}
    </section>
  );
}

function Past({ past: { from, to, summary, count, alerts } }: { past: Answer }): VNode {
  const place = (time: string): number =>
    (100 * (Date.parse(time) - Date.parse(from))) / (Date.parse(to) - Date.parse(from));
  const keyOf = ({ key, fired_at }: PastAlert): string => JSON.stringify([key, fired_at]);
  const mark = (alert: PastAlert): VNode => (
    <i
      key={keyOf(alert)}
      style={{ left: `${place(alert.fired_at)}%`, right: `${100 - place(alert.resolved_at ?? to)}%` }}
    />
  );
  return (
    <>
      <p>{summary}</p>
      {count > 0 && count === alerts.length && (
        <div aria-hidden="true">
          <div class="spells">{alerts.map(mark)}</div>
          <p class="note ends">
            <span>{formatDay(from)}</span> <span>Now</span>
          </p>
        </div>
      )}
      <ul>
        {alerts.slice(0, LISTED).map((alert) => (
          <li key={keyOf(alert)}>
            <Link href={hrefOfLink(alert.fired.link)}>{groupName(alert.key)}</Link>{' '}
            <span class="note">{formatStretch(alert.fired_at, alert.resolved_at)}</span>
          </li>
        ))}
      </ul>
      {count > LISTED && <p class="note">{`The newest ${LISTED}.`}</p>}
    </>
  );
}
