import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useLatestTurn } from '../../data/questions';
import type { Sample } from '../../generated/api';
import { Code } from '../../parts/action';
import { Card, Loaded } from '../../parts/card';
import { Link, Tabs } from '../../parts/link';
import { Waterfall } from '../../parts/waterfall';
import { useView } from '../../state/view';
import { formatDuration } from '../../words/format';
import { formatTime } from '../../words/times';
import { endingOf, hrefOfTurn } from '../turns/words';
import { Drops } from './drops';
import { collectorOf, recipesFor } from './recipes';
import { Unmeasured } from './unmeasured';

/** The first five minutes of a site. */
export function Setup(): VNode {
  const { site } = useView();
  const latest = useLatestTurn();
  return (
    <>
      {site.name === 'demo' && <DemoHint />}
      <Lines />
      <Card title="2. Send a message in your chat">
        <Loaded live={latest}>
          {(turn) => (
            <div role="status">
              {turn ? <Arrived turn={turn} /> : <p class="live">Waiting for the first turn…</p>}
            </div>
          )}
        </Loaded>
      </Card>
      <Drops />
      {latest.data && <Unmeasured />}
    </>
  );
}

function Lines(): VNode {
  const view = useView();
  const recipes = recipesFor(view.site);
  const kind = Object.keys(recipes).find((it) => it === view.query.get('app')) ?? 'page';
  const names = Object.fromEntries(Object.entries(recipes).map(([id, { name }]) => [id, name]));
  const collector = collectorOf(view.site);
  return (
    <Card title="1. Add ttft to your app">
      <div class="stack">
        <Tabs
          label="Kind of app"
          class="segments"
          names={names}
          current={kind}
          hrefOf={(app) => view.href({ app })}
        />
        {recipes[kind]?.steps.map(([instruction, lines], at) => (
          <div key={instruction}>
            <p>{instruction}</p>
            <Code text={lines} label={at === 0 && lines.startsWith('npm') ? 'command' : 'lines'} />
          </div>
        ))}
        {`${collector}/` !== new URL('.', location.href).href && (
          <p class="note">
            These lines send turns to {collector}, which is not this page’s address. If your users cannot
            reach it, start the collector with <code>--public-url</code>.
          </p>
        )}
      </div>
    </Card>
  );
}

function Arrived({ turn }: { turn: Sample }): VNode {
  const view = useView();
  const how =
    turn.ttft_ms === undefined
      ? `${endingOf(turn)}, with no token seen`
      : `First token in ${formatDuration(turn.ttft_ms)}`;
  return (
    <div class="stack">
      <p>
        <strong class="better">✓ It works.</strong> The latest turn came at {formatTime(turn.time)}. {how}.
      </p>
      <Waterfall turn={turn} />
      <div class="row">
        <Link class="button primary" href={view.page('overview')}>
          Go to the overview
        </Link>
        <Link class="button" href={hrefOfTurn(view, turn)}>
          Open this turn
        </Link>
      </div>
    </div>
  );
}

/** `ttft demo` serves a chat for the site of that name, and `ttft serve` does not. */
function DemoHint(): VNode | null {
  const [isServed, setServed] = useState(false);
  useEffect(() => {
    fetch('demo/model').then(
      ({ ok }) => setServed(ok),
      () => setServed(false),
    );
  }, []);
  if (!isServed) return null;
  return (
    <p class="notice">
      <a href="demo" target="_blank" rel="noopener">
        Open the demo chat
      </a>{' '}
      and send a message, and it shows here. Or choose the simulated site above, to see a full dashboard.
    </p>
  );
}
