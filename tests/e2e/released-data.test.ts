// The second promise: what a release stored opens whole, and gives the answers that the release gave.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { Database } from '../promises/database';
import { type Fixture, fixtures } from '../promises/fixture';
import { type Json, read } from '../promises/formats';
import { type Installation, install, open, sendWaitingNotice } from '../promises/installation';
import { type Exchange, nameOf, send } from '../promises/questions';
import { type Answers, breaksIn, replay } from '../promises/replay';
import { asLines, type Sample, samples } from '../promises/samples';
import { restoreShards, shardFlags } from '../promises/shards';
import { startShard } from '../support/clickhouse';
import { Machine, ROOT, until } from '../support/collector';
import { needs } from '../support/programs';

const BLOCKS = 'SELECT id, samples FROM blocks ORDER BY id';
const SUMMARY = /^GET \S+\/(report|compare|insights|load|patience)\?/;

const readsOf = (fixture: Fixture, pattern: RegExp): Exchange[] =>
  fixture.json<Answers>('answers.json.gz').reads.filter((one) => pattern.test(nameOf(one)));

async function exportBreaks(fixture: Fixture, today: Installation, site: string): Promise<string[]> {
  const formats = (['csv', 'jsonl'] as const).map(async (format) => {
    const { stdout } = await today.run(['export', '--site', site, '--format', format]);
    const file = `export.${format}`;
    return breaksIn(fixture, file, [read(format, fixture.text(file)), read(format, stdout)]);
  });
  return (await Promise.all(formats)).flat();
}

async function importInto(today: Installation, site: string, file: string): Promise<void> {
  const { code, stderr } = await today.run(['import', '--site', site, '-'], file);
  assert.equal(code, 0, stderr);
}

/** How many samples have each combination of values, by report and by counting. */
async function assertGroups(today: Installation, query: string, by: string[], all: Sample[]): Promise<void> {
  const valueIn = (sample: Sample, name: string): Json =>
    (name.startsWith('tag.') ? (sample.tags as Sample)?.[name.slice(4)] : sample[name]) ?? null;
  const counted: Record<string, number> = {};
  for (const key of all.map((sample) => JSON.stringify(by.map((name) => valueIn(sample, name))))) {
    counted[key] = (counted[key] ?? 0) + 1;
  }
  const response = await send(today, { request: `GET /v1/sites/shop/report?by=${by}&${query}` });
  const { groups }: { groups: { key: Sample; samples: number }[] } = await response.json();
  const reported = groups.map(({ key, samples }) => [JSON.stringify(by.map((name) => key[name])), samples]);
  assert.deepEqual(Object.fromEntries(reported), counted, `by=${by}&${query}`);
}

async function checkUpgrade(t: TestContext, postgres: Database, fixture: Fixture): Promise<void> {
  const database = postgres.restore(fixture);
  const [blocks, tail] = [database.sql(BLOCKS), database.count('unsealed')];
  const today = await install(t, database, { token: fixture.release.token });

  await t.test('its blocks and its unsealed rows are kept as they are', () => {
    assert.ok(blocks !== '' && tail > 0);
    assert.deepEqual([database.sql(BLOCKS), database.count('unsealed')], [blocks, tail]);
  });

  await t.test('every request and command gets the answer that it got', async () => {
    assert.deepEqual(await replay(fixture, today, readsOf(fixture, /./)), []);
    assert.deepEqual(await exportBreaks(fixture, today, 'shop'), []);
  });

  await t.test('the notice that was waiting is sent as the release would send it', async () => {
    const notice = await sendWaitingNotice(today);
    assert.deepEqual(breaksIn(fixture, 'notice.json', [fixture.json('notice.json'), notice]), []);
  });

  await t.test('its alert rules are checked', async () => {
    database.sql("UPDATE alert_rules SET due_at = '-infinity', checked_at = NULL");
    await until('the checks', () => database.count('alert_rules WHERE checked_at IS NULL') === 0);
    assert.ok(database.count('alert_rules') > 0);
    assert.equal(database.sql('SELECT name, problem FROM alert_rules WHERE problem IS NOT NULL'), '');
  });
}

async function checkBlocksAlone(t: TestContext, postgres: Database, fixture: Fixture): Promise<void> {
  const today = await open(t, postgres, fixture);
  const { database } = today;
  const rows = database.count('samples');
  database.sql('DELETE FROM samples WHERE batch NOT IN (SELECT batch FROM unsealed)');
  assert.equal(rows - database.count('samples'), Number(database.sql('SELECT sum(samples) FROM blocks')));
  // Blocks hold no ids, so a filter by one reads the rows.
  const summaries = readsOf(fixture, SUMMARY).filter((one) => !/where=(page|trace_id)/.test(nameOf(one)));
  assert.deepEqual(await replay(fixture, today, summaries), []);

  const released = database.sql(BLOCKS);
  await database.seal();
  assert.notEqual(database.sql(BLOCKS), released);
  assert.deepEqual(await replay(fixture, today, summaries), [], 'once the tail is merged into them');
}

/** The fields of a turn's end are the first that a release lacks. */
async function checkNewFields(today: Installation, fixture: Fixture): Promise<void> {
  const { period } = fixture.release;
  const added = samples(1000, 14, new Date(`${new URLSearchParams(period).get('from')}`));
  await importInto(today, 'shop', asLines(added));
  const all = [...(read('jsonl', fixture.text('export.jsonl')) as Sample[]), ...added];
  const [lacking, unrefused] = [all.filter((one) => !one.status), all.filter((one) => one.status !== '429')];
  await assertGroups(today, period, ['transport', 'found_by', 'finish'], all);
  await assertGroups(today, period, ['error_kind', 'status', 'tag.status'], all);
  await assertGroups(today, `${period}&where=status:`, ['model'], lacking);
  await assertGroups(today, `${period}&where=status!=429`, ['outcome'], unrefused);
}

test('the data of each release', async (t) => {
  const postgres = await Database.start(t);
  for (const fixture of fixtures()) {
    const { name, release } = fixture;

    await t.test(`the database of ${name} opens`, (t) => checkUpgrade(t, postgres, fixture));

    await t.test(`the blocks of ${name} give those answers without their rows`, (t) =>
      checkBlocksAlone(t, postgres, fixture),
    );

    await t.test(`the rows and blocks of ${name} are grouped by fields that they lack`, async (t) => {
      const today = await open(t, postgres, fixture);
      const { database } = today;
      await checkNewFields(today, fixture);
      // Again once old and new share blocks. The repeated import adds nothing.
      const blocks = database.count('blocks');
      await database.seal();
      assert.ok(database.count('blocks') < blocks + 3, 'the three days got blocks of their own');
      await checkNewFields(today, fixture);
      assert.ok(database.count("ttft_samples WHERE site = 'shop' AND status = '429'") > 0);
    });

    await t.test(`the exports of ${name} are imported whole`, async (t) => {
      const today = await open(t, postgres, fixture);
      for (const format of ['csv', 'jsonl']) {
        await today.run(['site', 'add', format]);
        today.database.sql(`UPDATE sites SET retention_days = (SELECT max(retention_days) FROM sites)`);
        await importInto(today, format, fixture.text(`export.${format}`));
        assert.deepEqual(await exportBreaks(fixture, today, format), []);
      }
    });

    await t.test(`the shards of ${name} give the same answers`, needs('clickhouse-server'), async (t) => {
      const [{ url }, database] = [await startShard(t), postgres.restore(fixture)];
      await restoreShards(url, database, fixture.json('shards.json.gz'));
      database.sql('TRUNCATE samples, blocks, block_columns, unsealed');
      const today = await install(t, database, { token: release.token, flags: shardFlags(url) });
      assert.deepEqual(await replay(fixture, today, readsOf(fixture, /^GET \/v1\/sites\/shop\//)), []);
      assert.deepEqual(await exportBreaks(fixture, today, 'shop'), []);
      await checkNewFields(today, fixture);
    });

    await t.test(`no migration of ${name} is edited or removed`, async (t) => {
      const database = postgres.restore(fixture);
      const applied = database.sql("SELECT encode(checksum, 'hex') FROM _sqlx_migrations ORDER BY version");
      // A collector would start without one that it has applied, but a new database would lack it.
      const files = readdirSync(join(ROOT, 'migrations')).sort().slice(0, applied.split('\n').length);
      const checksum = (file: string): string =>
        createHash('sha384')
          .update(readFileSync(join(ROOT, 'migrations', file)))
          .digest('hex');
      assert.equal(files.map(checksum).join('\n'), applied);

      database.sql("UPDATE _sqlx_migrations SET checksum = sha384('another text') WHERE version = 2");
      await assert.rejects(
        new Machine(t).start('serve', '--database-url', database.url),
        /migration 2 .* has been modified/,
      );
    });
  }
});
