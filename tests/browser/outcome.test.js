// How turns end.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { browserTest } from '../support/browser/test';
import { DONE, gate, HANG, HELLO, ROLE, reply, say, sse, whole } from '../support/replies';
import { assertBetween, assertFields } from '../support/samples';
import { until } from '../support/until';

const ASKS_FOR_STREAM = '{"messages":[],"stream":true}';
const requested = (tab) =>
  until('the request is in', () => tab.site.requests.some(({ path }) => path === '/api/reply'));

const stoppable = (body) => {
  const controller = new AbortController();
  document.querySelector('#stop').onclick = () => controller.abort();
  const renderOther = () => shown('role');
  return chat(bubble(), { body, signal: controller.signal, renderOther }).catch((error) => error.name);
};

const MOMENTS = [
  ['before any response', [HANG], ASKS_FOR_STREAM, requested, 'abandoned'],
  ['after the role chunk', [ROLE, HANG], '{}', (tab) => tab.until(() => marks.role), 'abandoned'],
  [
    'after the first token',
    [say('Hello'), HANG],
    '{}',
    (tab) => tab.until(() => marks.token?.before),
    'stopped',
  ],
];

const EXITS = {
  'pressing Stop': async (tab) => {
    await tab.click('#stop');
    assert.equal(await tab.run(() => finished), 'AbortError');
  },
  'following a link': (tab) => tab.run(() => void setTimeout(() => location.assign('/elsewhere'), 50)),
};

for (const [moment, steps, body, reach, outcome] of MOMENTS) {
  for (const [exit, leave] of Object.entries(EXITS)) {
    browserTest(`${exit} ${moment} is ${outcome}`, async (open) => {
      const tab = await open({ steps });
      await tab.send(stoppable, body);
      await reach(tab);
      await sleep(100);
      await leave(tab);
      const sample = await tab.sample();
      assertFields(sample, { outcome, hidden: false, route: '/api/reply' });
      assert.equal('ttft_ms' in sample, outcome === 'stopped');
      assertBetween(sample.e2e_ms, 100);
      if (exit === 'following a link') {
        // The beacon leaves before the next page is there, and a script sent in between is lost.
        const hasArrived = () => location.pathname === '/elsewhere' && document.readyState === 'complete';
        await until('the next page has loaded', () => tab.run(hasArrived).catch(() => false));
      }
      assert.equal((await tab.allSamples()).length, 1);
    });
  }
}

browserTest('closing the tab while waiting is abandoned', async (open) => {
  const tab = await open({ steps: [ROLE, HANG] });
  const first = await tab.call('GET', '/window');
  const { handle } = await tab.call('POST', '/window/new', { type: 'window' });
  await tab.call('POST', '/window', { handle });
  await tab.go(tab.site.url);
  await tab.run(() => loadWasm());
  await tab.send(stoppable, '{}');
  await tab.until(() => marks.role);
  await tab.call('DELETE', '/window');
  await tab.call('POST', '/window', { handle: first });
  assertFields(await tab.sample(), { outcome: 'abandoned', hidden: false });
});

browserTest('a page that comes back from the back/forward cache reports each turn once', async (open) => {
  const tab = await open();
  await tab.run(() => {
    addEventListener('pageshow', (event) => Object.assign(marks, { restored: event.persisted }));
    window.turn = ttft.startTurn();
  });
  await tab.go(`${tab.site.url}/elsewhere`);
  const left = await tab.sample();
  assertFields(left, { outcome: 'abandoned', hidden: false });
  await tab.run(() => void setTimeout(() => history.back(), 50));
  await until('the page is restored', () => tab.run(() => window.marks?.restored).catch(() => false));
  await tab.run(() => turn.end());
  await tab.send();
  const resumed = (await tab.samples(2))[1];
  assertFields(resumed, { outcome: 'ok', turn: 2, page: left.page, hidden: false });
  await tab.assertPainted(resumed.ttft_ms);
});

browserTest('a hidden tab sets `hidden` and gives no ttft_ms', async (open) => {
  const hidden = gate();
  const routes = { '/hidden': (...args) => whole('')(...args, hidden.open()) };
  const tab = await open({ steps: [ROLE, hidden, ...HELLO], routes });
  await tab.run(() => document.addEventListener('visibilitychange', () => nativeFetch('/hidden')));
  await tab.send();
  const show = await tab.hide();
  const sample = await tab.sample();
  await show();
  assertFields(sample, {
    outcome: 'ok',
    hidden: true,
    ttft_ms: undefined,
    answer_ms: undefined,
    render_ms: undefined,
  });
  assertBetween(sample.first_token_ms, 60);
});

const cut = (response) => void response.socket.resetAndDestroy();
for (const [what, route, kind] of [
  [
    'an error under status 200',
    reply([say('Hello'), sse({ error: { message: 'overloaded' } }), DONE]),
    'stream',
  ],
  ['status 401', whole({}, 'application/json', 401), 'status'],
  ['a connection that breaks', reply([say('Hello'), 100, cut]), 'network'],
  ['the app’s own time limit', reply([ROLE, HANG]), 'timeout'],
  ['a stream that closes mid-reply', reply([say('Hello')]), 'truncated'],
  ['a stream with no token', reply([]), 'empty'],
]) {
  browserTest(`${what} is an error`, async (open) => {
    const tab = await open({ routes: { '/api/reply': route } });
    await tab.send(
      (body) => chat(bubble(), { body, signal: AbortSignal.timeout(1000) }).catch(() => {}),
      ASKS_FOR_STREAM,
    );
    await tab.run(() => finished);
    const [sample] = await tab.allSamples();
    assertFields(sample, { outcome: 'error', error_kind: kind, status: kind === 'status' ? '401' : '200' });
  });
}

browserTest('a 500 to a Request is an error, on the page’s first turn too', async (open) => {
  const tab = await open({
    routes: { '/api/reply': whole({}, 'application/json', 500) },
    waitForWasm: false,
  });
  await tab.send((body) => fetch(new Request('/api/reply', { method: 'POST', body })), ASKS_FOR_STREAM);
  assertFields(await tab.sample(), { outcome: 'error', error_kind: 'status', status: '500' });
  assert.equal(tab.site.requests.find(({ path }) => path === '/api/reply').body, ASKS_FOR_STREAM);
});

for (const clock of ['performance', 'Date']) {
  browserTest(`a sleep that shows on ${clock}’s clock leaves no timings`, async (open) => {
    const woken = gate();
    const tab = await open({ steps: [ROLE, woken, ...HELLO] });
    await tab.send(stoppable, '{}');
    await tab.until(() => marks.role);
    await tab.run((name) => {
      const now = window[name].now.bind(window[name]);
      window[name].now = () => now() + 8 * 3_600_000;
    }, clock);
    woken.open();
    const sample = await tab.sample();
    assertFields(sample, { outcome: 'ok', output_tokens: 3 });
    assert.deepEqual(
      Object.keys(sample).filter((name) => name.endsWith('_ms')),
      ['age_ms'],
    );
  });
}

browserTest('hanging up after the last event is no stop', async (open) => {
  const tab = await open({ steps: [...HELLO, HANG] });
  await tab.send(async () => {
    const reader = (await post()).body.getReader();
    const render = bubble();
    for (let text = ''; !text.includes('[DONE]'); ) {
      text = new TextDecoder().decode((await reader.read()).value);
      if (text.includes('Hello')) render('Hello');
    }
    await reader.cancel();
  });
  await tab.paintedSample();
});

browserTest('aborting an XMLHttpRequest or closing an EventSource is giving up', async (open) => {
  const tab = await open({ attributes: 'data-match="/api/reply"', steps: [ROLE, HANG] });
  await tab.send(() => {
    const xhr = new XMLHttpRequest();
    xhr.onprogress = () => xhr.abort();
    xhr.open('POST', '/api/reply');
    xhr.send();
  });
  await tab.sample();
  await tab.send(() => {
    const source = new EventSource('/api/reply');
    source.onmessage = () => setTimeout(() => source.close());
  });
  assert.deepEqual(
    (await tab.samples(2)).map((sample) => sample.outcome),
    ['abandoned', 'abandoned'],
  );
});
