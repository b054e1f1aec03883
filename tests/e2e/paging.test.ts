import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { ADMIN_TOKEN, Machine, sample, until } from '../support/collector';
import { freePort, listen, serveHttp } from '../support/loopback';
import { scratchFolder, serve } from '../support/programs';
import { selfSigned } from '../support/tls';

const KEY = 'hush56789abcdef0123456789abcdef0';
const errors = (tags: object) => Array.from({ length: 40 }, () => sample({ outcome: 'error', tags }));

test('an alert opens one incident and resolves it, over HTTPS and beside a destination that hangs', async (t) => {
  const [trusted, events, groups] = [selfSigned(), [], []];
  const taking = (taken: unknown[]) => async (request, response) => {
    taken.push(await json(request));
    response.writeHead(202).end();
  };
  const pagerduty = await listen(t, createServer(trusted, taking(events)));
  const impostor = await listen(t, createServer(selfSigned(), taking(events)));
  const hanging = await serveHttp(t, () => {});

  const [folder, port] = [scratchFolder(), await freePort()];
  const route = { receiver: 'team', group_by: ['alertname'], group_wait: '0s', group_interval: '1s' };
  const receivers = [{ name: 'team', webhook_configs: [{ url: await serveHttp(t, taking(groups)) }] }];
  writeFileSync(join(folder, 'alertmanager.yml'), JSON.stringify({ route, receivers }));
  const flags = [
    `--config.file=${folder}/alertmanager.yml`,
    `--storage.path=${folder}`,
    '--cluster.listen-address=',
  ];
  const startManager = () =>
    serve(t, port, ['prometheus-alertmanager', ...flags, `--web.listen-address=127.0.0.1:${port}`]);
  const manager = await startManager();
  const active = async () => (await fetch(`http://127.0.0.1:${port}/api/v2/alerts`)).json();

  const machine = new Machine(t);
  machine.env = {
    SSL_CERT_FILE: trusted.file,
    TTFT_ADMIN_TOKEN: ADMIN_TOKEN,
    TTFT_ALERT_PAGERDUTY: `pager=${KEY}`,
    TTFT_ALERT_PAGERDUTY_URL: `https://localhost:${pagerduty}`,
    TTFT_ALERT_ALERTMANAGER: `manager=http://127.0.0.1:${port}`,
    TTFT_ALERT_SLACK: `asleep=${hanging},impostor=https://localhost:${impostor}`,
  };
  const collector = await machine.start('serve');
  await collector.addSite('shop');
  for (const tags of [{ 'price-plan': 'a "b"' }, {}]) await collector.beacon('shop', errors(tags));
  await machine.ttft('alert', 'set', 'failing', 'errors > 5%', '--by', 'tag.price-plan');

  const [trigger] = await until('the page', () => events.length > 0 && events);
  assert.deepEqual([trigger.event_action, trigger.routing_key], ['trigger', KEY]);
  const told = await until('Alertmanager’s message', () => groups.find(({ alerts }) => alerts.length === 2));
  assert.deepEqual(told.alerts.map(({ labels }) => labels.tag_price_plan).sort(), ['(none)', 'a "b"']);
  assert.ok(told.alerts[0].generatorURL.startsWith(`${collector.url}/?site=shop`));
  assert.match(told.commonAnnotations.summary, /^errors in the last 15m: 100%/);

  manager.child.kill('SIGKILL');
  await manager.exited;
  await startManager();
  await until('the reminder', async () => (await active()).length === 2);
  const history = await until('the timeout', async () =>
    (await machine.ttft('alert', 'history')).match(/asleep: pending \(it did not answer within 10s\).*/),
  );
  assert.match(history[0], /impostor: pending \(it cannot be reached: .*certificate/);

  await machine.ttft('alert', 'remove', 'failing');
  await until('the end', () => events.length > 1 && groups.at(-1).status === 'resolved');
  assert.deepEqual(events.slice(1), [
    { routing_key: KEY, dedup_key: trigger.dedup_key, event_action: 'resolve' },
  ]);
  assert.deepEqual(await active(), []);
  assert.doesNotMatch(collector.run.stderr, /hush/);
});

test('a rule is tried on the past, muted and unmuted on the command line', async (t) => {
  const machine = new Machine(t);
  const collector = await machine.start('serve');
  await collector.addSite('shop');
  const earlier = (turn: object) => ({ ...turn, age_ms: 3_600_000, model: 'big' });
  await collector.beacon('shop', errors({}).map(earlier));
  const alert = (...args: string[]) => machine.ttft('alert', ...args);
  assert.match(await alert('backtest', 'errors > 5%', '--by', 'model'), /would have fired once.*model:big/s);
  await alert('set', 'failing', 'errors > 5%', '--by', 'model', '--window', '2h');
  assert.match(await alert('mute', '--where', 'model=big', '--for', '2h'), /1 +all +model:big/);
  await until('the alert', async () => /model:big +muted/.test(await alert('history')));
  await alert('unmute', '1');
  assert.match(await alert('mutes'), /There are none/);
  await machine.ttft('site', 'set', 'shop', '--goodput-target', '75 %', '--timezone', '-03:00');
  assert.match(await alert('budget'), /is spent: 40 of 40 turns missed .* 75% allows 10/);
  assert.match(await alert('summary'), /^The week on shop\n\n0 turns from/);
});
