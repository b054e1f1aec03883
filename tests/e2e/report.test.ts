import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { ADMIN_TOKEN, Machine, sample, until } from '../support/collector';
import { postgresTool, sql } from '../support/postgres';

test('simulate, report, compare and objective', async (t) => {
  const machine = new Machine(t);
  const collector = await machine.start('serve');
  await collector.addSite('shop');
  const trial = (command, ...args) => machine.ttft(command, '--site', 'trial', '--since', '14d', ...args);

  await t.test('simulate fills only a new site, which is shown as simulated', async () => {
    assert.match(
      await machine.ttft('simulate', '--site', 'Trial', '--samples', '4k'),
      /4000 simulated samples/,
    );
    for (const site of ['shop', 'trial']) {
      const { code, stderr } = await machine.run(['simulate', '--site', site]);
      assert.equal(code, 1);
      assert.match(stderr, /only into a new site/);
    }
    assert.equal(
      sql(machine, 'SELECT site, simulated, count(*) FROM ttft_samples GROUP BY 1, 2'),
      'trial|t|4000',
    );
    assert.match(await trial('report'), /^ttft_ms of trial \(simulated\)/);
    assert.match(await trial('report', '--format', 'csv'), /,simulated,.*\n.*,ttft_ms,true,/);
  });

  await t.test('a report agrees with SQL on the view', async () => {
    const { groups } = JSON.parse(await trial('report', '--by', 'model', '--format', 'json'));
    const select = `SELECT model, percentile_disc(0.75) WITHIN GROUP (ORDER BY ttft_ms)
      FROM ttft_samples GROUP BY 1 ORDER BY count(*) DESC`;
    const lines = groups.map((group) => `${group.key.model}|${group.percentiles.p75.value}`);
    assert.equal(lines.join('\n'), sql(machine, select));
    assert.match(
      await trial('report', '--limit', '1', '--interval', '1w', '--histogram'),
      /^\(other\) +all .*█/ms,
    );
  });

  await t.test('compare finds the release that regressed, and exits 3 with too few samples', async () => {
    const against = (release, ...args) =>
      trial('compare', '--a', 'release:2.4.0', '--b', `release:${release}`, ...args);
    // A simulation ends now, and in so few turns the week's rhythm can hide the rise of the whole wait.
    const retrieval = ['2.5.0', '--metric', 'retrieval_ms'];
    assert.match(await against(...retrieval), /\(simulated\).*B is slower by /s);
    assert.match(await against(...retrieval, '--format', 'csv'), /^p50,.*,worse,slower,true$/m);
    const { code, stdout } = await machine.run(['compare', '--site', 'shop', '--a', 'os:iOS']);
    assert.equal(code, 3);
    assert.match(stdout, /Too few samples to tell: 0 measured in A/);
  });

  await t.test('an objective is replaced, added and removed', async () => {
    const objective = async (...args) =>
      JSON.parse(await machine.ttft('objective', ...args, '--site', 'shop', '--format', 'json')).objectives;
    assert.deepEqual(await objective('set', 'ttft <= 800ms'), [{ metric: 'ttft_ms', at_most: 800 }]);
    await objective('set', 'ttft <= 300', '--where', 'country:de');
    assert.deepEqual(await objective('remove', 'ttft_ms'), [
      { metric: 'ttft_ms', at_most: 300, where: ['country:DE'] },
    ]);
    assert.equal((await machine.run(['objective', 'remove', 'ttft_ms', '--site', 'shop'])).code, 2);
  });
});

test('reports count each sample once after a kill in the middle of sealing, and after a restore', async (t) => {
  const database = new Machine(t);
  const start = (machine) => machine.start('serve', '--admin-token', ADMIN_TOKEN);
  let collector = await start(database);
  await collector.addSite('shop');
  const send = async (batches) => {
    for (let batch = 0; batch < batches; batch++) {
      const samples = Array.from({ length: 100 }, (_, ttft_ms) => sample({ ttft_ms }));
      assert.equal((await collector.beacon('shop', samples)).status, 200);
    }
  };
  const reported = async () => (await collector.api('sites/shop/report')).total.samples;
  const sealed = () => sql(database, 'SELECT sum(samples) FROM blocks');

  // Holds the sealer just before its commit, when its marks are deleted and its block is written.
  sql(
    database,
    `CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(600); RETURN NULL; END';
     CREATE TRIGGER stall AFTER INSERT ON block_columns EXECUTE FUNCTION stall()`,
  );
  await send(45);
  await until('sealing', () => sql(database, "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"));
  await send(1);
  assert.equal(await reported(), 4600);
  sql(
    database,
    "CREATE OR REPLACE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'",
  );
  await collector.stop('SIGKILL');

  collector = await start(database);
  assert.equal(await reported(), 4600);
  await until('all to be sealed', () => sealed() === '4600', 90_000);
  await send(1);
  assert.equal(await reported(), 4700);

  const dump = join(database.home, 'dump');
  postgresTool(database, 'pg_dump', '--format', 'custom', '--file', dump);
  const copy = new Machine(t);
  await start(copy);
  sql(copy, 'CREATE DATABASE restored');
  postgresTool(copy, 'pg_restore', '--dbname', 'restored', dump);
  const url = `postgres://ttft@localhost/restored?host=${encodeURIComponent(join(copy.dataDir, 'postgres'))}`;
  collector = await copy.start('serve', '--admin-token', ADMIN_TOKEN, '--database-url', url);
  await send(1);
  assert.equal(await reported(), 4800);
});

test('the demo offers a simulated site', async (t) => {
  const demo = await new Machine(t).start('demo');
  await until('the simulated site', async () => (await demo.api('sites')).sites.length === 2);
  const report = await until('its samples', async () => {
    const report = await demo.api('sites/demo-simulated/report?since=15d');
    return report.total.samples > 0 && report;
  });
  assert.equal(report.simulated, true);
  assert.equal((await demo.api('sites/demo/report?since=15d')).total.samples, 0);
});
