// zone.js has Angular check its views after every callback that was set up in the app's zone. If the probe's
// are among them, the app does needless work, and a view that redraws at each check wakes the probe for ever.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { tag } from '../support/browser/site';
import { ENTER } from '../support/browser/tab';
import { browserTest } from '../support/browser/test';
import { bundle } from '../support/bundle';
import { DONE, ROLE, say, whole } from '../support/replies';
import { assertFields, assertPhasesAddUp } from '../support/samples';
import { until } from '../support/until';
import { acceptWebSockets } from '../support/websockets';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const ZONE = '<script src="/zone.js"></script>';
const TAG = tag('data-match="/api/reply"');
const TURNS = [
  { redraws: false, message: 'Good morning', tokens: ['Hello', ' there'] },
  { redraws: true, message: 'What is new?', tokens: ['Nothing', ' much'] },
];
/** Long enough for several of the probe's timers and frames, and for XHR to give each token its own event. */
const PAUSE = 80;

let scripts;

function buildScripts() {
  // As Angular's own build does, since zone.js cannot follow a native `await`.
  const app = bundle(here('angular/main.js'), { supported: { 'async-await': false } });
  return {
    '/app.js': whole(app, 'text/javascript'),
    '/zone.js': whole(readFileSync(here('../node_modules/zone.js/bundles/zone.umd.js')), 'text/javascript'),
  };
}

/** Plays `TURNS`, and returns how often Angular checked its view in each. It checks the samples too. */
async function chat(open, context, transport, head) {
  scripts ??= buildScripts();
  const hasProbe = head.includes(TAG);
  // The open reply of each turn.
  const wires = [];
  const tab = await open({
    head,
    body: '<chat-app></chat-app><script src="/app.js"></script>',
    routes: {
      ...scripts,
      '/api/reply': (_, response) => wires.push(response.setHeader('content-type', 'text/event-stream')),
    },
    waitForWasm: hasProbe,
  });
  acceptWebSockets(context, tab.site.server, (socket) => {
    socket.on('message', () => wires.push({ write: (text) => socket.send(text), end() {} }));
  });
  await tab.run((transport) => Object.assign(window, { transport }).started, transport);

  const checks = [];
  for (const [index, { redraws, message, tokens }] of TURNS.entries()) {
    await tab.run((redraws) => void Object.assign(app, { redraws, checks: 0 }), redraws);
    await tab.type('#prompt', message + ENTER);
    const wire = await until('the request', () => wires[index]);
    // Each event waits for the one before, since two in one chunk would save the app a check.
    for (const [event, sign] of [[ROLE, 'role'], ...tokens.map((it) => [say(it), it]), [DONE, 'DONE']]) {
      wire.write(event);
      await tab.until(`() => marks.events?.includes('${sign}')`);
      await sleep(PAUSE);
    }
    wire.end();
    await tab.until(() => marks.isOver && marks.token.before);
    if (hasProbe) {
      const sample = (await tab.samples(index + 1))[index];
      assertFields(sample, { outcome: 'ok', turn: index + 1 });
      await tab.assertPainted(sample.ttft_ms);
      assertPhasesAddUp(sample);
    }
    await sleep(PAUSE);
    checks.push(await tab.run(() => app.checks));
  }
  await tab.assertNoProblems();
  return checks;
}

for (const transport of ['fetch', 'xhr', 'eventsource', 'websocket']) {
  browserTest(
    `Angular checks its views no more often with the probe: ${transport}`,
    async (open, context) => {
      const checks = (head) => chat(open, context, transport, head);
      const alone = await checks(ZONE);
      const measured = { zoneFirst: await checks(ZONE + TAG), tagFirst: await checks(TAG + ZONE) };
      context.diagnostic(`view checks in each turn: ${JSON.stringify({ alone, ...measured })}`);
      assert.ok(alone.every((count) => count > 1));
      assert.deepEqual(measured, { zoneFirst: alone, tagFirst: alone });
    },
  );
}
