// How samples reach the collector.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { tag } from '../support/browser/site';
import { browserTest } from '../support/browser/test';
import { gate, HELLO, inTurn, ROLE, reply, whole } from '../support/replies';
import { assertBetween, assertFields } from '../support/samples';
import { until } from '../support/until';

const SINK = '/rum/v1/samples';
const beacons = (tab) =>
  tab.site.requests.filter(({ path }) => path === SINK).map(({ body }) => JSON.parse(body));
const refuse = (status, headers) => (_, response) => response.writeHead(status, headers).end();
const failTurns = async (count) => {
  for (let turn = 0; turn < count; turn++) await sleep(20, ttft.startTurn().fail());
};

browserTest(
  'a beacon is retried with the same id, after the pause that the collector asks for',
  async (open) => {
    const tab = await open();
    tab.site.routes[SINK] = inTurn(refuse(429, { 'retry-after': '2' }), tab.site.accept);
    await tab.run(failTurns, 1);
    await tab.sample();
    const [first, second] = beacons(tab);
    assert.deepEqual({ ...first, samples: first.samples.length }, { v: 1, site: 'shop', samples: 1 });
    assert.equal(second.samples[0].id, first.samples[0].id);
    assertBetween(second.samples[0].age_ms - first.samples[0].age_ms, 1990);
  },
);

browserTest('a beacon that the browser blocks is retried', async (open) => {
  const blocker = `<script>fetch = (url, init) => init.keepalive && !marks.blocked
    ? Promise.reject((marks.blocked = new TypeError('blocked'))) : nativeFetch(url, init)</script>`;
  const tab = await open({ head: blocker + tag() });
  await tab.run(failTurns, 1);
  assertBetween((await tab.sample()).age_ms, 790);
});

browserTest('a refusal is final', async (open) => {
  const tab = await open({ routes: { [SINK]: whole({}, 'application/json', 403) } });
  await tab.run(failTurns, 1);
  await until('a beacon comes', () => beacons(tab).length);
  await sleep(1600);
  await tab.allSamples();
  assert.equal(beacons(tab).length, 1);
});

browserTest('what waits for a retry is bounded, and is flushed when the page hides', async (open) => {
  const tab = await open({ routes: { [SINK]: refuse(503, { 'retry-after': '200' }) } });
  await tab.run(failTurns, 40);
  await until('each has been tried', () => beacons(tab).length === 40);
  await sleep(1000);
  assert.equal(beacons(tab).length, 40);
  tab.site.routes[SINK] = tab.site.accept;
  const show = await tab.hide();
  await tab.samples(32);
  await show();
  const turns = tab.site.samples.map((sample) => sample.turn);
  assert.deepEqual([turns.length, Math.min(...turns), Math.max(...turns)], [32, 9, 40]);
});

browserTest('a second pagehide sends nothing twice', async (open) => {
  const tab = await open();
  await tab.run(() => {
    ttft.startTurn();
    for (const _ of [1, 2]) dispatchEvent(new PageTransitionEvent('pagehide'));
  });
  await tab.sample();
  assert.equal((await tab.allSamples()).length, 1);
});

browserTest('a short turn costs one beacon, and one whose page hides says that it is open', async (open) => {
  const tab = await open();
  await tab.send();
  await tab.sample();
  assert.deepEqual(Object.keys(beacons(tab)[0]), ['v', 'site', 'samples']);

  const goOn = gate();
  tab.site.routes['/api/reply'] = reply([ROLE, goOn, ...HELLO]);
  await tab.send();
  await until('the request', () => tab.site.requests.filter(({ path }) => path === '/api/reply')[1]);
  const show = await tab.hide();
  const [told] = await until('word that it is open', () => beacons(tab)[1]?.open);
  assertFields(told, { outcome: 'abandoned', left_during: 'wait', turn: 2 });
  await show();
  goOn.open();
  assertFields((await tab.samples(2))[1], { id: told.id, outcome: 'ok' });
  assert.deepEqual(beacons(tab).at(-1).closed, [told.id]);
});
