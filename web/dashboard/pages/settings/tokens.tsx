import type { VNode } from 'preact';
import { call } from '../../data/api';
import { change, refresh, useLive } from '../../data/use-live';
import type { Tokens as Answer, Secret, Token } from '../../generated/api';
import { Action, Code } from '../../parts/action';
import { Card, Loaded } from '../../parts/card';
import { confirmed } from '../../parts/dialog';
import { Choice, Field, Form } from '../../parts/form';
import { useDraft } from '../../state/drafts';
import { isAdmin } from '../../state/rights';
import { Shared, useShared } from '../../state/shared';
import { useView } from '../../state/view';
import { formatDay, formatTime } from '../../words/times';

const ROLES = { read: 'Read', admin: 'Read and change' };
const LIVES = { '': 'Never', '7d': 'In a week', '30d': 'In 30 days', '90d': 'In 90 days', '1y': 'In a year' };

/** Until it is put away, also through other pages. It is never stored. */
const justMade = new Shared<Secret | undefined>(undefined);
addEventListener('beforeunload', (event) => justMade.value && event.preventDefault());

function nameOf({ id, name }: Token): string {
  return name ?? `Token ${id}`;
}

function hasExpired({ expires_at }: Token): boolean {
  return !!expires_at && Date.parse(expires_at) <= Date.now();
}

function about(token: Token): string {
  const { role, site, created_at, expires_at, last_used_at } = token;
  return [
    ROLES[role],
    site ?? 'all sites',
    `since ${formatDay(created_at)}`,
    expires_at && `${hasExpired(token) ? 'expired' : 'expires'} ${formatTime(expires_at)}`,
    last_used_at ? `last used ${formatTime(last_used_at)}` : 'no use noted',
  ]
    .filter(Boolean)
    .join(' · ');
}

export function Tokens(): VNode {
  const { site, session } = useView();
  const live = useLive<Answer>('tokens');
  const secret = useShared(justMade);

  async function revoke(token: Token): Promise<undefined> {
    const { tokens } = await call<Answer>('tokens');
    const canReplace = ({ id, role, site }: Token): boolean =>
      id !== token.id && role === 'admin' && (!site || site === token.site);
    const isLast =
      token.role === 'admin' && !hasExpired(token) && !tokens.some((it) => canReplace(it) && !hasExpired(it));
    const whom =
      token.id === session.token_id
        ? 'You are signed in with it, and will be signed out at once.'
        : 'Whoever uses it is signed out at once.';
    const lockOut = `It is the last admin token${token.site ? ` of ${token.site}` : ' for all sites'}. To get back in, someone may have to run “ttft token add --role admin” where the collector runs.`;
    const question = {
      title: isLast ? 'Revoke the last admin token?' : `Revoke ${nameOf(token)}?`,
      consequence: isLast ? `${whom} ${lockOut}` : whom,
      action: 'Revoke',
    };
    if (await confirmed(question)) await change('DELETE', `tokens/${token.id}`);
  }
  return (
    <Card title="Tokens" note="Those that reach this site.">
      <Loaded live={live}>
        {({ tokens }) => (
          <ul class="entries">
            {tokens
              .filter((token) => (token.site ?? site.name) === site.name)
              .map((token) => (
                <li key={token.id}>
                  <div>
                    <strong>{nameOf(token)}</strong>{' '}
                    {token.id === session.token_id && <span class="badge">You</span>}{' '}
                    <span class="note">{about(token)}</span>
                  </div>
                  <Action label={`Revoke ${nameOf(token)}`} work={() => revoke(token)}>
                    Revoke
                  </Action>
                </li>
              ))}
          </ul>
        )}
      </Loaded>
      {secret ? <JustMade token={secret.token} /> : <NewToken />}
    </Card>
  );
}

function JustMade({ token }: { token: string }): VNode {
  return (
    <div class="why stack" role="status">
      <strong>Copy the new token now. It is shown only this once.</strong>
      <Code text={token} label="token" />
      <Code text={new URL(`login#token=${token}`, location.href).href} label="sign-in link" />
      <div>
        <button type="button" onClick={() => justMade.set(undefined)}>
          I have copied it
        </button>
      </div>
    </div>
  );
}

function NewToken(): VNode {
  const { site, session } = useView();
  const draft = useDraft(`new token of ${site.name}`, { name: '', role: 'read', site: site.name, life: '' });
  async function add(): Promise<undefined> {
    const { name, role, site, life } = draft.values;
    const body = JSON.stringify({
      role,
      site: site || null,
      name: name.trim() || null,
      expires_at: life || null,
    });
    justMade.set(await call<Secret>('tokens', { method: 'POST', body }));
    draft.discardSent();
    void refresh();
  }
  return (
    <Form draft={draft} action="Add token" onSubmit={add} blame={{ name: /^name/, life: /expires/ }}>
      <Field name="name" label="For whom" example="grafana" />
      <Choice name="role" label="May" names={ROLES} />
      <Choice
        name="site"
        label="Reaches"
        names={{ [site.name]: 'This site', ...(isAdmin(session) && { '': 'All sites' }) }}
      />
      <Choice
        name="life"
        label="Expires"
        names={session.token_id && session.expires_at ? { ...LIVES, '': 'With yours' } : LIVES}
      />
    </Form>
  );
}
