// Ingest beside Postgres's own tools, on the same table in the same run. See docs/performance.md.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ADMIN_TOKEN, Machine, ROOT, TARGET } from '../support/collector';
import { postgresTool, sql } from '../support/postgres';
import { peakMegabytes } from '../support/processes';
import { run } from '../support/programs';

const SECONDS = Number(process.env.SECONDS_PER_STEP ?? 6);

/** What the probe sends for an ordinary turn. */
const SAMPLE = {
  age_ms: 4200,
  outcome: 'ok',
  ttft_ms: 612.4,
  first_byte_ms: 130.3,
  first_token_ms: 601.2,
  first_answer_ms: 601.2,
  answer_ms: 612.4,
  e2e_ms: 4167.9,
  app_ms: 10.5,
  dns_ms: 0,
  connect_ms: 0,
  tls_ms: 0,
  setup_ms: 4.2,
  wait_ms: 586.5,
  render_ms: 11.2,
  itl_ms: 21.3,
  stall_ms: 98.1,
  tpot_ms: 22.4,
  tokens_per_s: 44.6,
  input_tokens: 837,
  output_tokens: 160,
  prompt_bytes: 3489,
  turn: 2,
  steps: 1,
  sample_rate: 1,
  first_token_kind: 'answer',
  model: 'gpt-4o-2024-08-06',
  route: '/api/chat',
  release: '2026.12.1',
  connection: 'warm',
  protocol: 'h2',
  timezone: 'Europe/Berlin',
  page: '0e9305fc85057a54888e72d85616ac70',
  hidden: false,
  buffered: false,
  streamed: true,
};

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
  let seed = 0;
  /** Rows a second, counted in the table. */
  async function beacons(batch, connections, seconds) {
    empty();
    const env = { ...process.env, BATCH: batch, SAMPLE: JSON.stringify(SAMPLE), SEED: ++seed };
    const load = [
      '-t1',
      `-c${connections}`,
      `-d${seconds}s`,
      '--timeout',
      '15s',
      '-s',
      join(ROOT, 'tests/bench/ingest.lua'),
    ];
    const stdout = await run('wrk', [...load, collector.url], { env });
    assert.doesNotMatch(stdout, /Non-2xx|Socket errors/);
    const acknowledged = Number(stdout.match(/(\d+) requests in/)[1]) * batch;
    assert.ok(rows() >= acknowledged);
    return Number(stdout.match(/Requests\/sec:\s+([\d.]+)/)[1]) * batch;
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
  console.log(`batches of 50 against a bare COPY: ${batches.text}`);
  console.log(`single samples against pgbench with 256 clients: ${singles.text}`);
  console.log(
    `pgbench at its best, with ${bestClients} clients: ${round(best)} rows/s; ${(singles.own / best).toFixed(2)}x`,
  );
  console.log(
    `peak resident: ${round(shortPeak)} MB after ${SECONDS} s; ${round(peak())} MB after ${10 * SECONDS} s more, at ${round(longRun)} rows/s`,
  );
});
