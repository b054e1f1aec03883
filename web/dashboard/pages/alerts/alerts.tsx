import type { VNode } from 'preact';
import { call } from '../../data/api';
import { SELDOM, useLive } from '../../data/use-live';
import type { Destination, Destinations } from '../../generated/api';
import { Action } from '../../parts/action';
import { Card } from '../../parts/card';
import { useView } from '../../state/view';
import { Firing, History } from './history';
import { Rules } from './rules';

const KINDS = { slack: 'Slack-style message', webhook: 'Signed JSON' };

export function Alerts(): VNode {
  const view = useView();
  const destinations = useLive<Destinations>(view.route('alerts/destinations'), SELDOM).data?.destinations;
  return (
    <>
      <Firing />
      <Rules destinations={destinations ?? []} />
      <History />
      {destinations && <Told destinations={destinations} />}
    </>
  );
}

function Told({ destinations }: { destinations: Destination[] }): VNode {
  const view = useView();
  async function test(name: string): Promise<string> {
    await call(view.route(`alerts/destinations/${name}/test`), { method: 'POST' });
    return 'It took the test.';
  }
  return (
    <Card title="Who is told" note="Destinations are set where the collector is started.">
      {destinations.length === 0 && (
        <p class="quiet">
          Nobody yet: alerts show only here. Start the collector with <code>--alert-slack</code> or{' '}
          <code>--alert-webhook</code>.
        </p>
      )}
      <ul class="entries">
        {destinations.map(({ name, kind }) => (
          <li key={name}>
            <div>
              <strong>{name}</strong> <span class="note">{KINDS[kind]}</span>
            </div>
            {view.isAdmin && <Action work={() => test(name)}>Send a test</Action>}
          </li>
        ))}
      </ul>
    </Card>
  );
}
