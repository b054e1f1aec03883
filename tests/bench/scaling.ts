// The same samples and the same load on Postgres and on ClickHouse, in one run. See docs/scaling.md.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, type TestContext, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { startChdb, startShard } from '../support/clickhouse';
import { ADMIN_TOKEN, Machine, TARGET, until } from '../support/collector';
import { sql } from '../support/postgres';
import { sendBeacons } from './beacons';
import { medianMs } from './rank';

const SAMPLES = Number(process.env.SAMPLES ?? 2_000_000);
/** Those of three days, at ten million samples a day. */
const RECENT_IDS = Number(process.env.RECENT_IDS ?? 30_000_000);
const SECONDS = 15;

interface Engine {
  flags: string[];
  /** Waits for the work that follows writes. */
  settle(): Promise<unknown>;
  bytesEach(of: 'samples' | 'ids'): Promise<number>;
  addRecentIds(): Promise<unknown>;
}

function postgres(machine: Machine): Engine {
  const tables = { samples: '^(samples_|blocks$|block_columns$)', ids: '^recent_ids$' };
  return {
    flags: [],
    async settle() {
      await until('sealing', () => sql(machine, 'SELECT count(*) FROM unsealed') === '0', 600_000);
      sql(machine, 'VACUUM ANALYZE');
      sql(machine, 'CHECKPOINT');
    },
    async bytesEach(of) {
      const source = `FROM pg_class WHERE relkind = 'r' AND relname ~ '${tables[of]}'`;
      return Number(sql(machine, `SELECT sum(pg_total_relation_size(oid)) ${source}`)) / SAMPLES;
    },
    async addRecentIds() {
      const ids = `SELECT gen_random_uuid() AS id, 1 FROM generate_series(1, ${RECENT_IDS}) ORDER BY id`;
      sql(machine, `INSERT INTO recent_ids (id, site_id) ${ids}`);
    },
  };
}

function clickhouse(shards: { url: string; port: number }[]): Engine {
  const ask = async (port: number, body: string) => {
    const url = `http://127.0.0.1:${port}/?default_format=TSV&max_execution_time=600`;
    const response = await fetch(url, { method: 'POST', body });
    const text = await response.text();
    assert.ok(response.ok, text);
    return text.trim();
  };
  const sum = async (query: string) =>
    (await Promise.all(shards.map(({ port }) => ask(port, query)))).reduce(
      (sum, one) => sum + Number(one),
      0,
    );
  const tables = { samples: 'samples%', ids: 'id_times%' };
  return {
    flags: shards.flatMap(({ url }) => ['--clickhouse-url', url]),
    async settle() {
      do await sleep(10_000);
      while (await sum('SELECT count() FROM system.merges'));
    },
    async bytesEach(of) {
      const parts = `FROM system.parts WHERE active AND table LIKE '${tables[of]}'`;
      return (await sum(`SELECT sum(bytes_on_disk) ${parts}`)) / (await sum(`SELECT sum(rows) ${parts}`));
    },
    async addRecentIds() {
      for (const { port } of shards) {
        const table = await ask(port, `SELECT name FROM system.tables WHERE name LIKE '${tables.ids}'`);
        const ids = `intDiv(toUInt32(now()), 86400) - number % 3, rand64(), toUInt32(now()) * 1000 - rand()`;
        await ask(port, `INSERT INTO rum.${table} SELECT ${ids} FROM numbers(${RECENT_IDS / shards.length})`);
      }
    },
  };
}

const ENGINES: Record<string, (t: TestContext, machine: Machine) => Promise<Engine>> = {
  Postgres: async (_, machine) => postgres(machine),
  'two shards': async (t) => clickhouse([await startShard(t), await startShard(t)]),
  chdb: async (t) => clickhouse([await startChdb(t)]),
};

const table: Record<string, Record<string, number>> = {};
after(() => console.table(table));

for (const [name, open] of Object.entries(ENGINES)) {
  test(name, async (t) => {
    const note = (what: string, figure: number) => {
      table[what] = { ...table[what], [name]: Number(figure.toPrecision(3)) };
    };
    const machine = new Machine(t);
    machine.binary = join(TARGET, 'release/ttft');
    const engine = await open(t, machine);
    const flags = ['--admin-token', ADMIN_TOKEN, '--trusted-proxy', '127.0.0.1', ...engine.flags];
    const collector = await machine.start('serve', ...flags);

    await machine.ttft('simulate', '--site', 'bench', '--samples', `${SAMPLES}`, '--days', '4');
    await engine.settle();
    note('bytes a sample', await engine.bytesEach('samples'));
    note('bytes a recent id', await engine.bytesEach('ids'));
    const report = () => collector.api('sites/bench/report?since=5d');
    assert.equal((await report()).total.samples, SAMPLES);
    note('report by country, ms', await medianMs(7, report));
    note('findings, ms', await medianMs(3, () => collector.api('sites/bench/insights?since=2d')));
    const began = performance.now();
    const exported = await collector.api('sites/bench/samples?since=6h&format=jsonl');
    note('export, samples/s', (exported.split('\n').length / (performance.now() - began)) * 1000);

    await collector.addSite('shop', { origins: ['https://shop.example'] });
    const ingest = async () => (await sendBeacons(collector.url, 50, 128, SECONDS, true)).perSecond;
    note('ingest, samples/s', await ingest());
    await engine.addRecentIds();
    await engine.settle();
    note('ingest beside the recent ids, samples/s', await ingest());
  });
}
