import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatTime } from '../format';
import type { Alert, Notice } from '../generated/api';
import { Card, Empty, Loaded } from '../parts/card';
import { Link } from '../parts/link';
import { useLive } from '../use-live';
import { groupName } from './group-name';

const PAGE = 25;
const ENDINGS = {
  recovered: 'Recovered',
  too_few: 'Closed: too few turns',
  rule_changed: 'Closed: rule changed',
  rule_removed: 'Closed: rule removed',
};

export function History({ path }: { path: string }): VNode {
  const [offset, setOffset] = useState(0);
  // One more than is shown tells whether there is another page.
  const live = useLive<{ alerts: Alert[] }>(`${path}?limit=${PAGE + 1}&offset=${offset}`, 3_000);
  const turn = (label: string, by: number): VNode => (
    <button type="button" onClick={() => setOffset(offset + by)}>
      {label}
    </button>
  );
  const pages = (
    <>
      {offset > 0 && turn('Newer', -PAGE)}
      {(live.data?.alerts.length ?? 0) > PAGE && turn('Older', PAGE)}
    </>
  );
  return (
    <Card title="History" actions={pages}>
      <Loaded live={live}>
        {({ alerts }) =>
          alerts.length === 0 ? (
            <Empty>Nothing has fired.</Empty>
          ) : (
            <ul class="entries">
              {alerts.slice(0, PAGE).map((alert) => (
                <Entry key={alert.id} alert={alert} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

function delivery({ event, destination, state, attempts, problem }: Notice): string {
  const notice = `${event === 'fired' ? 'Firing' : 'End'} notice to ${destination}`;
  if (state === 'delivered') return `${notice}: delivered.`;
  if (!problem) return `${notice}: waiting.`;
  const tries = `${attempts} ${attempts === 1 ? 'try' : 'tries'}`;
  return `${notice}: ${state === 'failed' ? 'given up' : 'still trying'} after ${tries}; ${problem}.`;
}

function Entry({ alert }: { alert: Alert }): VNode {
  const { rule, key, fired_at, fired, resolved_at, reason, notices = [] } = alert;
  const tone = reason ? (reason === 'recovered' ? 'better' : '') : 'worse';
  return (
    <li>
      <div>
        <strong>{rule}</strong> <Link href={fired.link}>{groupName(key)}</Link>{' '}
        <span class={`badge ${tone}`}>{reason ? ENDINGS[reason] : 'Firing'}</span>
        <p>{fired.summary}</p>
        {fired.explanation?.causes.map(({ summary, link }) => (
          <p key={summary}>
            {summary} <Link href={link}>Compare</Link>
          </p>
        ))}
        {notices.map((notice) => (
          <p key={notice.event + notice.destination} class={notice.problem ? 'note worse' : 'note'}>
            {delivery(notice)}
          </p>
        ))}
      </div>
      <span class="note">
        {resolved_at
          ? `${formatTime(fired_at)} to ${formatTime(resolved_at)}`
          : `Since ${formatTime(fired_at)}`}
      </span>
    </li>
  );
}
