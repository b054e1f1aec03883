// Kills at random moments of ingest, sealing, deletion and the move to history. See docs/operations.md.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN_TOKEN, Machine, TARGET, until } from '../support/collector';
import { startLoad } from '../support/load';
import { freePort } from '../support/loopback';
import { emptyDatabase } from '../support/postgres';
import { run } from '../support/programs';
import { keepDeleting, keepFillingHistory, patiently } from './work';

const KILLS = Number(process.env.KILLS ?? 1_000);
const EVERY_NTH_IS_POSTGRES = 10;

/** What the open transactions are doing, told by their locks. A day's lock names its site. */
const WORK_IN_HAND = `
  WITH held AS (
    SELECT pid, array_agg(relation::regclass::text) FILTER (WHERE mode = 'RowExclusiveLock') AS writes,
      bool_or(locktype = 'advisory' AND objsubid = 2) AS has_a_day,
      bool_or(relation = 'sites'::regclass) AS has_read_sites,
      bool_or(classid = hashtext('ttft day ' || (SELECT id FROM sites WHERE name = 'doomed'))::oid) AS is_doomed,
      bool_or(classid = hashtext('ttft day ' || (SELECT id FROM sites WHERE name = 'old'))::oid) AS is_old
    FROM pg_locks WHERE database = (SELECT oid FROM pg_database WHERE datname = 'shared') GROUP BY pid)
  SELECT DISTINCT CASE
    WHEN NOT has_a_day AND 'recent_ids' = ANY(writes) THEN 'ingest'
    WHEN is_doomed AND 'samples' = ANY(writes) THEN 'deletion'
    WHEN is_old AND has_read_sites THEN 'the move to history'
    WHEN has_a_day AND 'unsealed' = ANY(writes) THEN 'sealing' END
  FROM held`;

/** These are brief, so some kills wait up to two seconds for them. */
const AIMS = [undefined, 'the move to history', 'sealing'];
const waitFor = (work: string) => `DO $$ BEGIN
  FOR try IN 1..500 LOOP EXIT WHEN '${work}' IN (${WORK_IN_HAND}); PERFORM pg_sleep(0.003); END LOOP;
  END $$`;

test(`${KILLS} kills`, async (t) => {
  const [database, machine] = [await emptyDatabase(t), new Machine(t)];
  machine.binary = join(TARGET, 'release/ttft');
  const flags = ['--listen', `${await freePort()}`, '--database-url', database.url, '--rate-limit', '0'];
  const start = () => machine.start('serve', ...flags, '--admin-token', ADMIN_TOKEN);
  let collector = await start();
  // Every start has the same address.
  const client = collector;
  await client.addSite('shop');
  await client.addSite('doomed', { retention_days: 300 });
  await client.addSite('old', { retention_days: 1, history_days: 3650 });

  const load = startLoad(t, [client], { mostBeacons: 2_000 * KILLS, pauseMs: 20 });
  const others = Promise.all([keepDeleting(client, load), keepFillingHistory(client, load)]);
  const failure = Promise.all([load.ended, others]).finally(() => Object.assign(load, { running: false }));
  const caught: Record<string, number> = {};
  let moment: Promise<unknown> = sleep(500);
  for (let kill = 1; kill <= KILLS && load.running; kill++) {
    await Promise.race([failure, moment]);
    collector.run.child.kill('SIGSTOP');
    for (const work of database.sql(WORK_IN_HAND).split('\n').filter(Boolean)) {
      caught[work] = (caught[work] ?? 0) + 1;
    }
    if (kill % EVERY_NTH_IS_POSTGRES === 0) {
      const killed = database.host.postgresPid;
      collector.run.child.kill('SIGCONT');
      process.kill(killed, 'SIGKILL');
      await until(
        'a new Postgres',
        () => ![killed, 2 ** 31 - 1, Number.NaN].includes(database.host.postgresPid),
      );
      await until('its recovery', async () => (await fetch(`${client.url}/readyz`)).ok);
      moment = sleep(900 * Math.random());
    } else {
      await collector.stop('SIGKILL');
      // Retention and sealing both run at a start.
      const aim = AIMS[kill % AIMS.length];
      if (aim === 'sealing') database.sql("UPDATE unsealed SET made_at = '-infinity'");
      moment = aim
        ? run('psql', ['-X', '-d', database.url, '-c', waitFor(aim)])
        : sleep(1_500 * Math.random());
      collector = await start();
    }
  }
  await moment;
  load.running = false;
  const [, [{ kept, deleted }, old]] = await failure;
  await collector.stop('SIGTERM');
  await start();
  const rowsOf = (site: string) => `FROM ttft_samples WHERE site = '${site}'`;
  await until('the last move', () => database.sql(`SELECT count(*) ${rowsOf('old')}`) === '0', 600_000);

  const reported = async (site: string) =>
    (await patiently(() => client.api(`sites/${site}/report?since=3650d&by=`))).total.samples;
  const idsOf = (site: string) =>
    database.sql(`SELECT replace(id::text, '-', '') ${rowsOf(site)}`).split('\n');
  const stored = idsOf('shop');
  const distinct = new Set(stored);
  assert.equal(distinct.size, stored.length);
  assert.deepEqual(
    load.acknowledged.filter((id) => !distinct.has(id)),
    [],
  );
  assert.deepEqual(idsOf('doomed').sort(), kept.sort());
  const inHistory = Number(database.sql('SELECT sum(samples) FROM history_blocks'));
  assert.deepEqual(
    [await reported('shop'), await reported('doomed'), await reported('old'), inHistory],
    [stored.length, kept.length, old.samples, old.samples],
  );
  console.table(caught);
  console.table({
    'beacons’ samples acknowledged': load.acknowledged.length,
    'beacons sent again': load.retries,
    'samples deleted': deleted,
    'samples spared beside them': kept.length,
    'samples in history': old.samples,
    'reports checked meanwhile': old.reports,
  });
});
