// The last step of scripts/add-release. CARGO_TARGET_DIR has the release's binary, so that is what all helpers run.

import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { startShard } from '../../support/clickhouse';
import { Machine, ROOT } from '../../support/collector';
import { scratchFolder } from '../../support/programs';
import { Database } from '../database';
import { Fixture, type Release } from '../fixture';
import { readCommands } from '../flags';
import { type Installation, install, open, sendWaitingNotice } from '../installation';
import { readDeclarations } from '../package-types';
import { beaconsOfPage } from '../page';
import { ask, type Exchange, nameOf, type Question, send } from '../questions';
import type { Sample } from '../samples';
import { dumpShards, shardFlags } from '../shards';
import { fill } from './fill';
import { changes, deliveries, type Known, reads } from './tour';

const HOUR_MS = 3_600_000;
const NO_DIMENSIONS = ['id', 'time', 'page', 'trace_id', 'tags'];
const FURTHER_DIMENSIONS = ['turn', 'inflight', 'hour', 'prompt_size', 'tag.status'];

const [checkout, commit, name] = process.argv.slice(2);
// It moves into the repository only once it is whole.
const fixture = new Fixture(name, scratchFolder());

async function get(release: Installation, path: string): Promise<Response> {
  const response = await send(release, { request: `GET ${path}` });
  assert.ok(response.ok, `${path}: ${response.status}`);
  return response;
}

async function record(release: Installation, questions: Question[]): Promise<Exchange[]> {
  const exchanges: Exchange[] = [];
  for (const question of questions) exchanges.push({ ...question, answer: await ask(release, question) });
  assert.equal(new Set(exchanges.map(nameOf)).size, exchanges.length, 'two questions need a note');
  return exchanges;
}

async function saveDatabase(
  t: TestContext,
  postgres: Database,
): Promise<Pick<Known, 'from' | 'to' | 'reader'>> {
  const hoursOn = (hours: number): Date => new Date((Math.floor(Date.now() / HOUR_MS) + hours) * HOUR_MS);
  // The imported samples end hours ago, and so stay out of the rules' windows.
  const [from, to] = [hoursOn(-76), hoursOn(2)].map((time) => time.toISOString().replace(':00.000', ''));
  const release = await install(t, postgres);
  const reader = await fill(release, new Date(from));
  await release.stop();
  assert.ok(postgres.count('blocks') > 0 && postgres.count('unsealed') > 0, 'blocks and a tail are needed');
  fixture.write('database.sql.gz', postgres.dump());
  fixture.write('release.json', {
    commit,
    token: release.token,
    period: `from=${from}&to=${to}`,
  } satisfies Release);
  return { from, to, reader };
}

async function saveExports(release: Installation): Promise<Pick<Known, 'metrics' | 'dimensions'>> {
  for (const format of ['csv', 'jsonl']) {
    fixture.write(
      `export.${format}`,
      await (await get(release, `/v1/sites/shop/samples?format=${format}`)).text(),
    );
  }
  const { samples }: { samples: Sample[] } = await (await get(release, '/v1/sites/shop/samples')).json();
  const valueIn = (column: string) =>
    samples.find((one) => (one[column] ?? null) !== null)?.[column] ??
    assert.fail(`no sample has ${column}; add it to tests/promises/samples.ts`);
  const columns = fixture.text('export.csv').split(/\r?\n/)[0].split(',');
  const metrics = columns.filter((column) => typeof valueIn(column) === 'number');
  const labels = columns.filter((column) => !metrics.includes(column) && !NO_DIMENSIONS.includes(column));
  return { metrics, dimensions: [...labels, ...FURTHER_DIMENSIONS] };
}

/** Returns the wasm's name and bytes. */
async function saveProbe(t: TestContext, release: Installation): Promise<[string, Buffer]> {
  const { snippet } = await (await get(release, '/v1/sites/shop')).json();
  const script = await (await get(release, '/ttft.js')).text();
  fixture.write('stub.js', snippet.match(/<script>(.*?)<\/script>/s)[1]);
  fixture.write('ttft.js', script);
  fixture.write('page.html', readFileSync(new URL('page.html', import.meta.url), 'utf8'));
  fixture.write(
    'beacons.json',
    await record(release, deliveries(await beaconsOfPage(t, fixture, release.url))),
  );
  const wasm = script.match(/ttft-\w+\.wasm/)?.[0] ?? assert.fail('ttft.js names no wasm');
  return [wasm, Buffer.from(await (await get(release, `/${wasm}`)).arrayBuffer())];
}

async function saveShards(t: TestContext, postgres: Database): Promise<void> {
  const [{ url }, database] = [await startShard(t), postgres.restore(fixture)];
  const release = await install(t, database, { token: fixture.release.token, flags: shardFlags(url) });
  const { code, stderr } = await release.run(['import', '--site', 'shop', '-'], fixture.text('export.jsonl'));
  assert.equal(code, 0, stderr);
  await release.stop();
  fixture.write('shards.json.gz', await dumpShards(url, database));
}

// A test, because the helpers stop what they have started when one ends.
test(`the fixture of ${name} is recorded`, async (t) => {
  const postgres = await Database.start(t);
  const stored = await saveDatabase(t, postgres);

  // The release answers from a restored copy, exactly as later code will.
  const release = await open(t, postgres, fixture);
  const { next: cursor } = await (await get(release, '/v1/sites/shop/samples?limit=3')).json();
  const known: Known = { ...stored, ...(await saveExports(release)), cursor };
  const answers = { reads: await record(release, reads(known)), changes: await record(release, changes()) };
  fixture.write('answers.json.gz', answers);
  fixture.write('notice.json', (await sendWaitingNotice(release)) as object);
  fixture.write('openapi.json.gz', await (await get(release, '/openapi.json')).json());
  const [wasm, bytes] = await saveProbe(t, release);
  await release.stop();

  const machine = new Machine(t);
  fixture.write('commands.json.gz', await readCommands((...words) => machine.ttft(...words)));
  fixture.write('package-types.json', await readDeclarations(checkout));
  await saveShards(t, postgres);

  const { folder } = new Fixture(name);
  cpSync(fixture.folder, folder, { recursive: true });
  writeFileSync(join(ROOT, 'web/loader/released', wasm), bytes);
});
