import type { VNode } from 'preact';
import { change, useLive } from '../../data/use-live';
import type { Sessions } from '../../generated/api';
import { Action } from '../../parts/action';
import { Card } from '../../parts/card';
import { isAdmin } from '../../state/rights';
import { useView } from '../../state/view';
import { formatTime } from '../../words/times';

export function People(): VNode | null {
  const { session } = useView();
  const sessions = useLive<Sessions>(isAdmin(session) && 'sessions').data?.sessions;
  if (!sessions?.length) return null;
  return (
    <Card title="Signed in" note="By single sign-on. To keep someone out, also remove them at the provider.">
      <ul class="entries">
        {sessions.map(({ id, name, known_as, expires_at, last_used_at, created_at }) => (
          <li key={id}>
            <div>
              <strong>{name}</strong> {id === session.session_id && <span class="badge">You</span>}{' '}
              <span class="note">{`${known_as.join(', ')} · last seen ${formatTime(last_used_at ?? created_at)} · until ${formatTime(expires_at)}`}</span>
            </div>
            <Action
              label={`End the session of ${name}`}
              work={async () => void (await change('DELETE', `sessions/${id}`))}
            >
              End
            </Action>
          </li>
        ))}
      </ul>
    </Card>
  );
}
