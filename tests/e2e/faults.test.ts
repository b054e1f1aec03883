import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { ADMIN_TOKEN, Machine, sample, until } from '../support/collector';
import { startLoad } from '../support/load';
import { freePort } from '../support/loopback';
import { breakableLink, sql } from '../support/postgres';

/** A collector that reaches, over a breakable link, the Postgres that another one supervises. */
async function setUp(t) {
  const machine = new Machine(t);
  const keeper = await machine.start('serve', '--rate-limit', '0');
  await keeper.addSite('shop');
  const link = await breakableLink(t, machine);
  const flags = [
    '--listen',
    String(await freePort()),
    '--database-url',
    link.url,
    '--rate-limit',
    '0',
    '--admin-token',
    ADMIN_TOKEN,
  ];
  return { machine, keeper, link, start: () => machine.start('serve', ...flags) };
}

test('under load, every acknowledged id is stored exactly once, whatever is killed or cut', async (t) => {
  const { machine, keeper, link, start } = await setUp(t);
  let collector = await start();
  const load = startLoad(t, [collector, keeper]);
  const faults = [
    async () => {
      await collector.stop('SIGKILL');
      collector = await start();
    },
    async () => {
      const killed = machine.postgresPid;
      process.kill(killed, 'SIGKILL');
      await until(
        'a new Postgres',
        () => machine.postgresPid < 2 ** 31 - 1 && machine.postgresPid !== killed,
      );
      await until('its recovery', async () => (await fetch(`${collector.url}/readyz`)).ok);
    },
    link.cut,
    () => {
      link.commitsToHide = 5;
      return until('commits whose answer is lost', () => link.commitsToHide === 0);
    },
  ];
  for (const fault of [...faults, ...faults, () => {}]) {
    const before = load.acknowledged.length;
    await Promise.race([load.ended, until('more samples', () => load.acknowledged.length > before + 1_000)]);
    await fault();
  }
  load.running = false;
  await load.ended;

  const stored = sql(machine, "SELECT replace(id::text, '-', '') FROM samples").split('\n');
  const distinct = new Set(stored);
  t.diagnostic(`${load.acknowledged.length} acknowledged, ${stored.length} stored, ${load.retries} retries`);
  assert.ok(load.retries > 0);
  assert.equal(stored.length, distinct.size);
  assert.deepEqual(
    load.acknowledged.filter((id) => !distinct.has(id)),
    [],
  );
  assert.equal((await collector.api('sites/shop/report?since=2d')).total.samples, stored.length);
});

test('while Postgres is away or hangs, beacons get 503 and readyz says so, until it is back', async (t) => {
  const { link, start } = await setUp(t);
  const collector = await start();
  const status = async (path) => (await fetch(`${collector.url}/${path}`)).status;
  for (const state of ['down', 'silent']) {
    await until('readiness', async () => (await status('readyz')) === 200);
    link.state = state;
    if (state === 'down') link.cut();
    const samples = [sample()];
    const [refused, ready, alive] = await Promise.all([
      collector.beacon('shop', samples),
      status('readyz'),
      status('healthz'),
    ]);
    assert.deepEqual(
      [refused.status, refused.headers.get('retry-after'), ready, alive],
      [503, '2', 503, 200],
    );
    link.state = 'up';
    await until('the retry to be taken', async () => (await collector.beacon('shop', samples)).ok);
  }
  assert.equal((await collector.api('sites/shop/samples')).samples.length, 2);
  await until(
    'the drops to be counted',
    async () => (await collector.api('sites/shop/drops')).drops[0]?.reason === 'unavailable',
  );
});

test('a beacon waits out a brief absence', async (t) => {
  const { link, start } = await setUp(t);
  const collector = await start();
  await collector.beacon('shop', [sample()]);
  link.state = 'down';
  link.cut();
  const waiting = collector.beacon('shop', [sample()]);
  await until('the failed write', () => collector.run.stderr.includes('samples cannot be written'));
  link.state = 'up';
  assert.equal((await (await waiting).json()).accepted, 1);
});

test('SIGTERM lets a request that has begun finish', async (t) => {
  const machine = new Machine(t);
  const collector = await machine.start('serve');
  await collector.addSite('shop');
  const begun = request(`${collector.url}/v1/samples`, {
    method: 'POST',
    headers: { Expect: '100-continue' },
  });
  await once(begun, 'continue');
  const exited = collector.stop('SIGTERM');
  await until('the signal to arrive', () => collector.run.stderr.includes('stopping'));
  const [response] = await once(
    begun.end(JSON.stringify({ v: 1, site: 'shop', samples: [sample()] })),
    'response',
  );
  assert.equal((await json(response)).accepted, 1);
  assert.equal(await exited, 0);

  await machine.start('serve');
  assert.equal(sql(machine, 'SELECT count(*) FROM samples'), '1');
});
