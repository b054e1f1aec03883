// Ingest beside Postgres's own tools, on the same table in the same run. See docs/performance.md.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ADMIN_TOKEN, Machine, TARGET } from '../support/collector';
import { postgresTool, sql } from '../support/postgres';
import { peakMegabytes } from '../support/processes';
import { sendBeacons } from './beacons';

const SECONDS = Number(process.env.SECONDS_PER_STEP ?? 6);

/** Those of three days, at ten million samples a day. */
const RECENT_IDS = Number(process.env.RECENT_IDS ?? 30_000_000);

const round = (number: number) => Math.round(number).toLocaleString('en');

/** A shared machine's speed drifts, so ttft and its peer take turns, and the round with the median ratio counts. */
async function medianRound(measure: () => Promise<[own: number, peer: number]>) {
  const rounds = [await measure(), await measure(), await measure()].sort(
    (a, b) => a[0] / a[1] - b[0] / b[1],
  );
  const [own, peer] = rounds[1];
  const ratios = rounds.map(([own, peer]) => `${(own / peer).toFixed(2)}x`);
  return { own, text: `${round(own)} and ${round(peer)} rows/s; rounds: ${ratios.join(', ')}` };
}

test('ingest', async (t) => {
  const machine = new Machine(t);
  machine.binary = join(TARGET, 'release/ttft');
  const start = () => machine.start('serve', '--admin-token', ADMIN_TOKEN, '--trusted-proxy', '127.0.0.1');
  const first = await start();
  await first.addSite('shop', { origins: ['https://shop.example'] });
  sql(machine, 'ALTER SYSTEM SET max_connections = 300');
  await first.stop('SIGTERM');
  const collector = await start();

  const rows = () => Number(sql(machine, 'SELECT count(*) FROM samples'));
  const empty = () => {
    sql(machine, 'TRUNCATE samples, recent_ids, blocks, block_columns, unsealed');
    sql(machine, 'CHECKPOINT');
  };
  const peak = () => peakMegabytes(collector.run.child.pid);
  /** Rows a second, counted in the table. */
  async function beacons(batch, connections, seconds) {
    empty();
    const { acknowledged, perSecond } = await sendBeacons(collector.url, batch, connections, seconds);
    assert.ok(rows() >= acknowledged);
    return perSecond;
  }

  const dump = join(machine.home, 'rows');
  let shortPeak: number;
  const batches = await medianRound(async () => {
    const own = await beacons(50, 64, SECONDS);
    shortPeak ??= peak();
    const copied = rows();
    sql(machine, `\\copy (SELECT * FROM samples) TO '${dump}' (FORMAT binary)`);
    empty();
    const began = performance.now();
    sql(machine, `\\copy samples FROM '${dump}' (FORMAT binary)`);
    return [own, copied / ((performance.now() - began) / 1000)];
  });

  const row = sql(
    machine,
    "SELECT string_agg(quote_nullable(value), ', ') FROM json_each_text((SELECT to_json(samples) FROM samples LIMIT 1))",
  );
  const script = join(machine.home, 'insert.sql');
  writeFileSync(
    script,
    `INSERT INTO samples VALUES (${row.replace(/^'[^']+', '[^']+'/, 'now(), gen_random_uuid()')})`,
  );
  const pgbench = (clients) => {
    empty();
    const flags = ['-n', '-M', 'prepared', '-f', script, '-c', `${clients}`, '-T', `${SECONDS}`];
    const printed = postgresTool(machine, 'pgbench', ...flags);
    return Number(printed.match(/tps = ([\d.]+)/)?.[1] ?? assert.fail(`pgbench gave no rate: ${printed}`));
  };
  const singles = await medianRound(async () => [await beacons(1, 256, SECONDS), pgbench(256)]);
  const [best, bestClients] = [8, 32]
    .map((clients) => [pgbench(clients), clients])
    .sort((a, b) => b[0] - a[0])[0];

  const longRun = await beacons(50, 64, 10 * SECONDS);
  const longPeak = peak();

  // A second table, so that the two states can take turns.
  sql(machine, 'CREATE TABLE many_ids (LIKE recent_ids INCLUDING ALL)');
  const minute = `lpad(to_hex((extract(epoch FROM now())::bigint - at * 259200::bigint / ${RECENT_IDS}) / 60), 8, '0')`;
  const ids = `SELECT (${minute} || left(md5(at::text), 24))::uuid, 1 FROM generate_series(${RECENT_IDS}, 1, -1) at`;
  sql(machine, `INSERT INTO many_ids (id, site_id) ${ids}`);
  sql(machine, 'VACUUM ANALYZE many_ids');
  const rename = (from, to) => `ALTER TABLE ${from} RENAME TO ${to};`;
  const swap = () =>
    sql(
      machine,
      rename('recent_ids', 'aside') + rename('many_ids', 'recent_ids') + rename('aside', 'many_ids'),
    );
  const beside = (randomIds: boolean) =>
    medianRound(async () => {
      const alone = await beacons(50, 64, SECONDS);
      empty();
      swap();
      const { perSecond } = await sendBeacons(collector.url, 50, 64, SECONDS, randomIds);
      swap();
      return [perSecond, alone];
    });
  console.log(`beside ${round(RECENT_IDS)} recent ids, against none: ${(await beside(false)).text}`);
  console.log(`the same, from probes with random ids: ${(await beside(true)).text}`);
  console.log(`batches of 50 against a bare COPY: ${batches.text}`);
  console.log(`single samples against pgbench with 256 clients: ${singles.text}`);
  console.log(
    `pgbench at its best, with ${bestClients} clients: ${round(best)} rows/s; ${(singles.own / best).toFixed(2)}x`,
  );
  console.log(
    `peak resident: ${round(shortPeak)} MB after ${SECONDS} s; ${round(longPeak)} MB after ${10 * SECONDS} s more, at ${round(longRun)} rows/s`,
  );
});
