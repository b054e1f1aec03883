import type { VNode } from 'preact';
import { call } from '../api';
import type { Destination } from '../generated/api';
import { Card } from '../parts/card';
import { Form } from '../parts/form';

const KINDS = { slack: 'Slack-style message', webhook: 'Signed JSON' };

export function Destinations({ path, destinations }: { path: string; destinations: Destination[] }): VNode {
  async function test(name: string): Promise<string> {
    await call(`${path}/destinations/${name}/test`, { method: 'POST' });
    return 'It took the test.';
  }
  return (
    <Card title="Destinations" note="They are set where the collector is started.">
      <ul class="entries">
        {destinations.map(({ name, kind }) => (
          <li key={name}>
            <div>
              <strong>{name}</strong> <span class="note">{KINDS[kind]}</span>
            </div>
            <Form action="Send a test" onSubmit={() => test(name)} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
