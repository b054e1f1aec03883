import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startShard } from '../support/clickhouse';
import { ADMIN_TOKEN, type Collector, Machine, sample, until } from '../support/collector';
import { emptyDatabase } from '../support/postgres';
import { needs } from '../support/programs';

/** Sums of floats depend on their order, which can tip the last of a mean's six decimals. */
function assertSame(given, wanted, path: string) {
  if (typeof given === 'number' && typeof wanted === 'number') {
    assert.ok(Math.abs(given - wanted) < 2e-6, `${path} is ${given}, not ${wanted}`);
  } else if (given && wanted && typeof wanted === 'object') {
    assert.deepEqual(Object.keys(given), Object.keys(wanted), path);
    for (const key in wanted) assertSame(given[key], wanted[key], `${path} ${key}`);
  } else {
    assert.equal(given, wanted, path);
  }
}

test('samples on two shards of ClickHouse', {
  ...needs('clickhouse-server'),
  timeout: 300_000,
}, async (t) => {
  const machine = new Machine(t);
  const [database, ...shards] = await Promise.all([emptyDatabase(t), startShard(t), startShard(t)]);
  machine.env = {
    TTFT_DATABASE_URL: database.url,
    TTFT_ADMIN_TOKEN: ADMIN_TOKEN,
    TTFT_TOKEN: ADMIN_TOKEN,
    TTFT_RATE_LIMIT: '0',
  };
  const urls = shards.map(({ url }) => url);
  const start = () => machine.start('serve', '--clickhouse-url', urls.join(','));
  const at = (collector: Collector) => ['--url', collector.url, '--site', 'shop'];

  const before = await machine.start('serve');
  await machine.ttft('simulate', ...at(before), '--samples', '5000', '--days', '4');
  const after = await start();

  await t.test("either engine groups by what a beacon says of a turn's end", async () => {
    const failed = { outcome: 'error', transport: 'xhr', error_kind: 'status' };
    for (const [site, collector] of Object.entries({ postgres: before, shards: after })) {
      await collector.addSite(site);
      await collector.beacon(site, [
        sample({ ...failed, status: 429 }),
        sample({ ...failed, status: '429' }),
        sample({ transport: 'websocket', found_by: 'page', finish: 'length', tags: { status: 'gold' } }),
      ]);
      const groups = async (query: string) =>
        (await collector.api(`sites/${site}/report?${query}`)).groups.map(({ key, samples }) => [
          ...Object.values(key),
          samples,
        ]);
      assert.deepEqual(await groups('by=error_kind,status,tag.status'), [
        ['status', '429', null, 2],
        [null, null, 'gold', 1],
      ]);
      assert.deepEqual(await groups('by=transport,found_by,finish&where=status!=429'), [
        ['websocket', 'page', 'length', 1],
      ]);
      await collector.api(`sites/${site}`, { method: 'DELETE' });
    }
  });

  await t.test('export and import move a site, and every answer stays the same', async () => {
    assert.match(after.run.stderr, /shop has samples in Postgres, which reports leave out/);
    const exported = await machine.ttft('export', ...at(before));
    assert.ok(
      exported
        .trim()
        .split('\n')
        .every((line) => JSON.parse(line).simulated === true),
    );
    assert.match(
      await machine.ttft('export', ...at(after), '--format', 'csv'),
      /^[^\n]*,simulated,[^\n]*\n$/,
    );
    assert.match(
      await machine.ttft('export', ...at(before), '--format', 'csv'),
      /,simulated,.*\n.*,true,fetch,/,
    );
    for (const said of [/Imported 5000 samples/, /Imported 0 samples; 5000 were there already/]) {
      const { code, stdout, stderr } = await machine.run(['import', ...at(after)], { input: exported });
      assert.equal(code, 0, stderr);
      assert.match(stdout + stderr, said);
    }
    assert.equal(await machine.ttft('export', ...at(after)), exported);

    const day = (ago: number) => new Date(Date.now() - ago * 86_400_000).toISOString();
    const period = `from=${day(2)}&to=${day(0)}`;
    for (const question of [
      'report?by=country,model',
      'report?by=prompt_size&interval=1h&metric=e2e_ms&where=browser:chrome',
      'report?by=error_kind,status,finish&where=transport:fetch',
      'compare?a=country:US&b=country:IN&hold=model',
      'insights?',
      'explain?',
      'report?by=city&order=excess&limit=5',
      'patience?',
      'load?',
      'samples?limit=50',
    ]) {
      const ask = (one: Collector) => one.api(`sites/shop/${question}&${period}`);
      assertSame(await ask(after), await ask(before), question);
    }

    await machine.ttft('delete', ...at(before), '--all');
    await before.stop('SIGTERM');
    assert.equal(await machine.ttft('export', ...at(after)), exported);
  });

  await t.test('a shard that is killed under load gives errors, and loses and doubles nothing', async () => {
    const collectors = [after, await start()];
    assert.doesNotMatch(collectors[1].run.stderr, /has samples in Postgres/);
    await after.addSite('live');
    const load = { ids: [] as string[], refused: 0, isOn: true };
    // Each beacon goes to both collectors at once, and again until one has answered 200.
    const senders = Array.from({ length: 8 }, async () => {
      while (load.isOn) {
        const samples = Array.from({ length: 10 }, () => sample({ ttft_ms: 400 }));
        await until('a beacon to be taken', async () => {
          const answers = await Promise.all(collectors.map((one) => one.beacon('live', samples)));
          load.refused += answers.filter(({ status }) => status === 503).length;
          return answers.some(({ ok }) => ok);
        });
        load.ids.push(...samples.map(({ id }) => id));
      }
    });
    t.after(() => {
      load.isOn = false;
    });
    await until('some load', () => load.ids.length > 300);

    shards[1].server.child.kill('SIGKILL');
    await until('a refusal', () => load.refused > 0);
    for (const command of ['report', 'export']) {
      const { code, stdout, stderr } = await machine.run([command, ...at(after)]);
      assert.match(stderr, /the database is unavailable/);
      assert.deepEqual({ code, stdout }, { code: 1, stdout: '' }, command);
    }
    assert.equal((await fetch(`${after.url}/readyz`)).status, 503);
    assert.match(after.run.stderr, new RegExp(`a shard is unavailable.*127.0.0.1:${shards[1].port}/rum`));

    await shards[1].start();
    const stored = load.ids.length;
    await until('more load', () => load.ids.length > stored + 300);
    load.isOn = false;
    await Promise.all(senders);
    const lines = (await after.api('sites/live/samples?format=jsonl')).trim().split('\n');
    assert.deepEqual(lines.map((line) => JSON.parse(line).id).sort(), load.ids.sort());
    assert.doesNotMatch(after.run.stderr, /p(@|%40)ss/);
  });

  await t.test('a collector that would see only some samples does not start', async () => {
    for (const [given, code, cause] of [
      ['', 1, /samples are in ClickHouse, so give --clickhouse-url/],
      [urls[0], 1, /on 2 ClickHouse shards/],
      [`${urls[0]},${urls[0]}`, 1, /no --clickhouse-url leads to the table samples_1_/],
      [urls.join(',').replace('word@', 'phrase@'), 1, /Wrong password/],
      [urls[0].replace('http', 'tcp'), 2, /--clickhouse-url must be like http:/],
    ] as const) {
      const refused = await machine.run(['serve', '--listen', '0'], { env: { TTFT_CLICKHOUSE_URL: given } });
      assert.equal(refused.code, code, refused.stderr);
      assert.match(refused.stderr, cause);
      assert.doesNotMatch(refused.stderr, /p(@|%40)ss/);
    }
    const postgresOnly = await machine.start('serve', '--clickhouse-url', 'none');
    assert.equal(await machine.ttft('export', ...at(postgresOnly)), '');
  });
});
