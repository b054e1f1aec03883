import type { VNode } from 'preact';
import { call } from '../../data/api';
import { change } from '../../data/use-live';
import type { Destination, Site } from '../../generated/api';
import { Action } from '../../parts/action';
import { Card } from '../../parts/card';
import { useView } from '../../state/view';

const KINDS = {
  slack: 'Slack-style message',
  webhook: 'Signed JSON',
  pagerduty: 'PagerDuty',
  alertmanager: 'Alertmanager',
};

export function Told({ destinations }: { destinations: Destination[] }): VNode {
  return (
    <Card title="Who is told" note="Destinations are set where the collector is started.">
      {destinations.length === 0 && (
        <p class="quiet">
          Nobody yet: alerts show only here. Start the collector with <code>--alert-slack</code>,{' '}
          <code>--alert-pagerduty</code>, <code>--alert-alertmanager</code> or <code>--alert-webhook</code>.
        </p>
      )}
      <ul class="entries">
        {destinations.map((destination) => (
          <Entry key={destination.name} destination={destination} all={destinations} />
        ))}
      </ul>
    </Card>
  );
}

function Entry({
  destination: { name, kind, summary },
  all,
}: {
  destination: Destination;
  all: Destination[];
}): VNode {
  const view = useView();
  const getsSummary = !!view.site.summary_to?.includes(name);
  async function test(): Promise<string> {
    await call(view.route(`alerts/destinations/${name}/test`), { method: 'POST' });
    return 'It took the test.';
  }
  async function toggleSummary(): Promise<undefined> {
    const path = `sites/${view.site.name}`;
    const { summary_to: now = [] } = await call<Site>(path);
    const others = now.filter((other) => other !== name && all.some((known) => known.name === other));
    await change('PATCH', path, { summary_to: getsSummary ? others : [...others, name] });
  }
  return (
    <li>
      <div>
        <strong>{name}</strong> <span class="note">{KINDS[kind]}</span>
        {getsSummary && <p class="note">{`Gets a summary each Monday at 09:00, ${view.site.timezone}.`}</p>}
        {getsSummary && summary?.problem && (
          <p class="note worse">{`The latest has not arrived: ${summary.problem}.`}</p>
        )}
      </div>
      {view.isAdmin && (
        <div class="row">
          {(kind === 'slack' || kind === 'webhook') && (
            <Action work={toggleSummary}>{`${getsSummary ? 'Stop the' : 'Send a'} weekly summary`}</Action>
          )}
          <Action work={test}>Send a test</Action>
        </div>
      )}
    </li>
  );
}
