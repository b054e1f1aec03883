import type { VNode } from 'preact';
import { change } from '../api';
import type { Token } from '../generated/api';
import { Card, Loaded } from '../parts/card';
import { Choice, Field, Form, options } from '../parts/form';
import { useLive } from '../use-live';
import { useView } from '../view';

async function revoke({ id, name }: Token): Promise<undefined> {
  if (confirm(`Whoever uses ${name ?? `token ${id}`} will be signed out at once.`))
    await change('DELETE', `tokens/${id}`);
}

async function add(field: (name: string) => string): Promise<VNode> {
  const response = await change('POST', 'tokens', {
    role: field('role'),
    site: field('site') || null,
    name: field('name') || null,
  });
  const { token }: { token: string } = await response.json();
  return (
    <>
      The token and its sign-in link, shown only this once:
      <pre>{`${token}\n${location.origin}/login#token=${token}`}</pre>
    </>
  );
}

export function Tokens(): VNode {
  const { name: site } = useView().site;
  const live = useLive<{ tokens: Token[] }>('tokens');
  return (
    <Card title="Tokens" note="Those that reach this site.">
      <Loaded live={live}>
        {({ tokens }) => (
          <ul class="items">
            {tokens
              .filter((token) => (token.site ?? site) === site)
              .map((token) => (
                <li key={token.id}>
                  <span>
                    {token.name ?? `Token ${token.id}`}{' '}
                    <span class="note">{`${token.role}, ${token.site ?? 'all sites'}`}</span>
                  </span>
                  <Form action="Revoke" onSubmit={() => revoke(token)} />
                </li>
              ))}
          </ul>
        )}
      </Loaded>
      <Form action="Add token" onSubmit={add}>
        <Field label="For whom" name="name" hint="grafana" />
        <Choice label="May" name="role">
          {options({ read: 'Read', admin: 'Read and change' })}
        </Choice>
        <Choice label="Reaches" name="site">
          <option value={site}>This site</option>
          <option value="">All sites</option>
        </Choice>
      </Form>
    </Card>
  );
}
