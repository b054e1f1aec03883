import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { MOST_FIRING, useFiring } from '../../data/questions';
import { useLive } from '../../data/use-live';
import type { Alert, Alerts, Notice } from '../../generated/api';
import { Card, Loaded } from '../../parts/card';
import { Causes } from '../../parts/causes';
import { Link } from '../../parts/link';
import { hrefOfLink } from '../../state/address';
import { useView } from '../../state/view';
import { plainly } from '../../words/messages';
import { formatStretch, formatTime } from '../../words/times';
import { MuteButton } from './mutes';
import { groupName } from './words';

const PAGE = 25;
const ENDINGS = {
  recovered: 'Recovered',
  too_few: 'Closed: too few turns',
  rule_changed: 'Closed: rule changed',
  rule_removed: 'Closed: rule removed',
};

export function Firing(): VNode {
  const live = useFiring();
  return (
    <Card
      title="Firing now"
      note={live.data?.length === MOST_FIRING && `The first ${MOST_FIRING}. Any others head the history.`}
    >
      <Loaded live={live}>
        {(alerts) =>
          alerts.length === 0 ? <p class="quiet">Nothing is firing.</p> : <Entries alerts={alerts} />
        }
      </Loaded>
    </Card>
  );
}

export function History(): VNode | null {
  const [offset, setOffset] = useState(0);
  const view = useView();
  const firing = useFiring().data;
  // Those that fire come first in the listing. One more than is shown tells whether there is another page.
  const path = firing && view.route(`alerts?limit=${PAGE + 1}&offset=${firing.length + offset}`);
  const live = useLive<Alerts>(path, { pauseMs: 3_000 });
  if (offset === 0 && !live.data?.alerts.length) return null;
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
      <Loaded live={live}>{({ alerts }) => <Entries alerts={alerts.slice(0, PAGE)} />}</Loaded>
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

function Entries({ alerts }: { alerts: Alert[] }): VNode {
  return (
    <ul class="entries">
      {alerts.map((alert) => (
        <Entry key={alert.id} alert={alert} />
      ))}
    </ul>
  );
}

function Entry({ alert }: { alert: Alert }): VNode {
  const { rule, key, definition, fired_at, fired, resolved_at, reason, muted_until, notices = [] } = alert;
  const { isAdmin } = useView();
  const tone = reason ? (reason === 'recovered' ? 'better' : '') : 'worse';
  return (
    <li>
      <div>
        <span class={`badge ${tone}`}>{reason ? ENDINGS[reason] : 'Firing'}</span> <strong>{rule}</strong>{' '}
        <Link href={hrefOfLink(fired.link)}>{groupName(key)}</Link>
        <p>{plainly(fired.summary)}</p>
      </div>
      <div class="row">
        <span class="note">{formatStretch(fired_at, resolved_at)}</span>
        {muted_until && <span class="badge">{`Muted until ${formatTime(muted_until)}`}</span>}
        {isAdmin && !reason && !muted_until && <MuteButton rule={rule} group={key} />}
      </div>
      {fired.explanation?.changed && (
        <div class={reason ? 'why' : 'why trouble'}>
          <Causes explanation={fired.explanation} within={definition.where ?? []} />
        </div>
      )}
      {notices.length > 0 && (
        <div class="whole">
          {notices.map((notice) => (
            <p key={notice.event + notice.destination} class={notice.problem ? 'note worse' : 'note'}>
              {delivery(notice)}
            </p>
          ))}
        </div>
      )}
    </li>
  );
}
