import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { type TestContext, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN_TOKEN, type Collector, Machine, sample, until } from '../support/collector';
import { freePort, listen } from '../support/loopback';
import { emptyDatabase } from '../support/postgres';
import { shipped, startNginx } from '../support/proxies';

const SENDERS = 8;
const DAY_MS = 86_400_000;
/** Longer than a collector takes to look for work, so that the other one looks meanwhile. */
const LONG_ENOUGH_MS = 1500;

type Database = Awaited<ReturnType<typeof emptyDatabase>>;

/** Makes Postgres log whoever runs a statement like `pattern`, and hold them there until `release`. */
function trap(database: Database, name: string, pattern: string) {
  database.sql(`
    -- Unlike a row, it is seen to change from inside a snapshot.
    CREATE SEQUENCE ${name}_released;
    CREATE FUNCTION ${name}() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
      IF current_query() ~ '${pattern}' THEN
        RAISE LOG '${name} by %', pg_backend_pid();
        WHILE NOT (SELECT is_called FROM ${name}_released) LOOP PERFORM pg_sleep(0.05); END LOOP;
      END IF;
    END $$;
    CREATE EVENT TRIGGER ${name} ON ddl_command_start EXECUTE FUNCTION ${name}()`);
  return {
    caught: () => new Set(database.log().match(new RegExp(`${name} by \\d+`, 'g'))).size,
    release: () => database.sql(`SELECT nextval('${name}_released')`),
  };
}

/** Beacons until `stop`. None is retried, and every fourth is sent twice at once, as a page that hides does. */
function startLoad(t: TestContext, proxy: string) {
  const load = { ids: [] as string[], failures: [] as number[], isOn: true };
  const post = async (body: string) => {
    const response = await fetch(`${proxy}/ttft/v1/samples`, { method: 'POST', body });
    await response.text();
    if (response.status !== 200) load.failures.push(response.status);
  };
  const senders = Array.from({ length: SENDERS }, async () => {
    for (let count = 0; load.isOn; count++) {
      const samples = Array.from({ length: 5 }, () => sample({ ttft_ms: 100 + count }));
      load.ids.push(...samples.map(({ id }) => id));
      const body = JSON.stringify({ v: 1, site: 'shop', samples });
      await Promise.all([post(body), count % 4 === 0 && post(body)]);
    }
  });
  const stop = () => {
    load.isOn = false;
    return Promise.all(senders);
  };
  t.after(stop);
  return Object.assign(load, { stop });
}

test('two collectors behind nginx, restarted in turn under load', { timeout: 180_000 }, async (t) => {
  const notices: { sender: number; text: string }[] = [];
  const slack = createServer(async (request, response) => {
    const { text } = (await json(request)) as { text: string };
    notices.push({ sender: Number(request.url?.slice(1)), text });
    await sleep(LONG_ENOUGH_MS);
    response.end();
  });
  const [machine, database] = [new Machine(t), await emptyDatabase(t)];
  machine.env = {
    TTFT_DATABASE_URL: database.url,
    TTFT_ADMIN_TOKEN: ADMIN_TOKEN,
    TTFT_RATE_LIMIT: '0',
  };
  const slackUrl = `http://127.0.0.1:${await listen(t, slack)}`;
  const addresses = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  const upstream = `upstream ttft_collectors { ${addresses.map((address) => `server ${address} max_fails=0;`).join(' ')} }`;
  const proxy = await startNginx(t, shipped('nginx.conf', 'http://ttft_collectors'), upstream);

  const start = (index: number) =>
    machine.start('serve', '--listen', addresses[index], '--alert-slack', `${slackUrl}/${index}`);
  let collectors: Collector[] = [];
  const logs: Collector['run'][] = [];
  const untilItStores = (collector: Collector) =>
    until('its share of the load', async () => {
      const metrics = await fetch(`${collector.url}/metrics`, {
        headers: { Authorization: `Bearer ${ADMIN_TOKEN}` },
      });
      return /^ttft_samples_accepted_total\{site="shop"\} \d{3}/m.test(await metrics.text());
    });
  const restart = async (index: number, signal: string) => {
    assert.equal(await collectors[index].stop(signal), signal === 'SIGKILL' ? null : 0);
    logs.push(collectors[index].run);
    collectors[index] = await start(index);
    await untilItStores(collectors[index]);
  };

  await t.test('of two that start together, one migrates while the other waits', async () => {
    const migration = trap(database, 'migration', 'CREATE TABLE (?!IF NOT EXISTS)');
    const starting = Promise.all([0, 1].map(start));
    const waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event IN ('PgSleep', 'advisory')";
    await until('both to wait', () => database.sql(waiting) === '2');
    migration.release();
    collectors = await starting;
    assert.equal(migration.caught(), 1);
    database.sql('DROP EVENT TRIGGER migration');
  });

  await collectors[0].addSite('shop', { retention_days: 30 });
  const load = startLoad(t, proxy);
  await Promise.all(collectors.map(untilItStores));

  await t.test('an alert fires once, though its sender is stopped in the middle of the notice', async () => {
    const rules = ['first-rule', 'second-rule'];
    for (const [index, rule] of rules.entries()) {
      await collectors[index].api(`sites/shop/alerts/rules/${rule}`, {
        method: 'PUT',
        body: { when: 'p50 ttft_ms > 1' },
      });
      const { sender } = await until('the notice', () => notices[index]);
      await restart(sender, 'SIGTERM');
    }
    // Checks are a minute apart, so the rules are made due, for both collectors to race over.
    await until('more checks', () =>
      database.sql('UPDATE alert_rules SET due_at = now() RETURNING claims >= 8').startsWith('t\nt'),
    );
    await until(
      'delivery',
      () => database.sql("SELECT bool_and(state = 'delivered') FROM alert_notices") === 't',
    );
    assert.deepEqual(
      notices.map(({ text }) => text.match(/\w+-rule/)?.[0]),
      rules,
    );
    assert.equal((await collectors[0].api('sites/shop/alerts')).alerts.length, rules.length);
  });

  await t.test('one applies retention, and the other leaves it to that one', async () => {
    const time = new Date(Date.now() - 20 * DAY_MS).toISOString();
    await collectors[0].api('sites/shop/import', { method: 'POST', body: sample({ time }) });
    const oldSamples = () =>
      database.sql("SELECT count(*) FROM samples WHERE time < now() - interval '10 days'");
    assert.equal(oldSamples(), '1');
    const retention = trap(database, 'retention', 'DROP TABLE samples_');
    await collectors[1].api('sites/shop', { method: 'PATCH', body: { retention_days: 7 } });

    // Each applies retention as it starts.
    await restart(0, 'SIGTERM');
    await until('the first to begin', retention.caught);
    await restart(1, 'SIGTERM');
    await sleep(LONG_ENOUGH_MS);
    retention.release();
    await until('the old day to go', () => oldSamples() === '0');
    assert.equal(retention.caught(), 1);
  });

  await t.test('no beacon fails, and each sample counts once, even after SIGKILL', async () => {
    for (const index of [0, 1, 0, 1]) await restart(index, 'SIGKILL');
    await load.stop();
    t.diagnostic(`${load.ids.length} samples, through ${logs.length} restarts`);
    assert.deepEqual(load.failures, []);
    const stored = database.sql("SELECT replace(id::text, '-', '') FROM samples").split('\n');
    assert.equal(stored.length, load.ids.length);
    assert.deepEqual(new Set(stored), new Set(load.ids));
    for (const collector of collectors) {
      assert.equal((await collector.api('sites/shop/report')).total.samples, load.ids.length);
    }
    assert.equal(notices.length, 2);
    for (const { stderr } of logs) assert.doesNotMatch(stderr, /ERROR|could not/);
  });
});
