// History's size, and reports on much of it beside DuckDB. See docs/history.md.
import assert from 'node:assert/strict';
import { createReadStream, createWriteStream, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN_TOKEN } from '../support/collector';
import { sql } from '../support/postgres';
import { peakMegabytes } from '../support/processes';
import { medianMs } from './rank';
import { Bench, CASES, pathOf, printTimes } from './turns';

const SIZE = process.env.SIZE ?? '10M';
const COPIES = 10;
const DAYS_APART = 32;

/** The same blocks, so many days earlier. */
async function* shifted(file: string, days: number): AsyncGenerator<string> {
  const earlier = (day: string) => new Date(Date.parse(day) - days * 86_400_000).toISOString().slice(0, 10);
  for await (const line of createInterface(createReadStream(file, { highWaterMark: 1 << 22 }))) {
    yield `${line.replace(/(?<="day":")[^"]+/, earlier)}\n`;
  }
}

test(`${COPIES} times ${SIZE} samples of history`, async (t) => {
  const bench = await Bench.with(t, SIZE);
  const { machine } = bench;
  t.after(() => [bench.rows, machine.dataDir].map((path) => rmSync(path, { recursive: true, force: true })));
  const ask = (path: string) => bench.collector.api(`sites/bench/${path}&from=2020-01-01&to=2100-01-01`);
  const number = (query: string) => Number(sql(machine, query));
  const diskBytes = () => number("SELECT pg_database_size('postgres')");
  const [before, bytesBefore] = [await ask(pathOf([])), diskBytes()];

  const tags = (await ask('tags?')).tags.map(({ name }) => name).join();
  const settings = ['--retention-days', '1', '--history-days', '400', '--history-tags', tags];
  await machine.ttft('site', 'set', 'bench', ...settings);
  await bench.restart();
  const began = performance.now();
  while (number("SELECT count(*) FROM blocks WHERE day < (now() AT TIME ZONE 'UTC')::date - 1") > 0)
    await sleep(1_000);
  const moved = number('SELECT sum(samples) FROM history_blocks');
  const bytes = number(
    "SELECT pg_total_relation_size('history_blocks') + pg_total_relation_size('history_columns')",
  );
  console.log(
    `moved ${moved} samples at ${Math.round((1000 * moved) / (performance.now() - began))} a second`,
  );
  console.log(`history takes ${(bytes / moved).toFixed(1)} bytes a sample`);
  console.log(
    `the database took ${(bytesBefore / 1e9).toFixed(2)} GB, and takes ${(diskBytes() / 1e9).toFixed(2)} GB`,
  );
  assert.deepEqual(await ask(pathOf([])), before);

  const file = join(machine.home, 'history.jsonl');
  const headers = { Authorization: `Bearer ${ADMIN_TOKEN}` };
  const exported = await fetch(`${bench.collector.url}/v1/sites/bench/samples?format=history`, { headers });
  await pipeline(exported.body, createWriteStream(file));
  // The last two days are still rows, so each copy lacks them. Part of one more makes up for that.
  for (let copy = 1; copy <= COPIES; copy++) {
    const importing = machine.spawn(['import', '--site', 'bench']);
    await pipeline(shifted(file, copy * DAYS_APART), importing.child.stdin);
    assert.equal(await importing.exited, 0, importing.stderr);
  }
  const wanted = COPIES * before.total.samples;
  const surplus = `SELECT max(day) FROM (SELECT day, sum(sum(samples)) OVER (ORDER BY day DESC) AS so_far
    FROM (SELECT day, samples FROM history_blocks UNION ALL SELECT day, samples FROM blocks) b GROUP BY day) d
    WHERE so_far >= ${wanted}`;
  await machine.ttft('delete', '--site', 'bench', '--to', sql(machine, surplus));
  sql(machine, 'CHECKPOINT');

  await bench.restart();
  const times = { 'ttft, warm': [] as number[] };
  for (const filters of CASES) {
    await ask(pathOf(filters));
    times['ttft, warm'].push(await medianMs(5, () => ask(pathOf(filters))));
  }
  const [{ total }, peak] = [await ask(pathOf([])), peakMegabytes(bench.collector.run.child.pid)];
  console.log(`${total.samples} samples; peak resident: ${Math.round(peak)} MB`);
  printTimes({ ...times, ...(await bench.peers(COPIES)) });
});
