// What the benchmarks of reports share: the samples, the questions and the peers.
import { execFileSync } from 'node:child_process';
import { existsSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ADMIN_TOKEN, type Collector, Machine, ROOT, TARGET, until } from '../support/collector';
import type { Lifetime } from '../support/lifetime';
import { sql } from '../support/postgres';

/** Blocks are sorted by none of them, so each row is looked at. */
const FILTERS = ['device:desktop', 'cache:miss', 'browser:Chrome'];
export const CASES = [0, 1, 3].map((count) => FILTERS.slice(0, count));
const PHASES = ['app', 'dns', 'connect', 'tls', 'setup', 'wait', 'render'].map((name) => `${name}_ms`);

/** All that a report gives besides percentiles. */
const REST = [
  'count(*), count(ttft_ms)',
  ...["outcome = 'error'", "outcome = 'abandoned'", "outcome = 'stopped'", 'hidden']
    .concat([100, 500, 1000, 10_000].map((limit) => `ttft_ms <= ${limit}`))
    .map((condition) => `count(*) FILTER (WHERE ${condition})`),
  ...PHASES.map((phase) => `sum(${phase}), count(${phase})`),
].join(', ');

export const condition = (filters: string[]): string =>
  ['true', ...filters.map((filter) => filter.replace(/:(.*)/, " = '$1'"))].join(' AND ');
export const pathOf = (filters: string[]): string =>
  `report?${filters.map((filter) => `where=${filter}`).join('&')}`;

/** A collector whose site `bench` has 30 days of simulated samples. */
export class Bench {
  collector!: Collector;

  private constructor(readonly machine: Machine) {}

  static async with(t: Lifetime, size: string): Promise<Bench> {
    const machine = new Machine(t);
    machine.binary = join(TARGET, 'release/ttft');
    if (process.env.KEEP_IN) machine.dataDir = resolve(process.env.KEEP_IN, size);
    const bench = new Bench(machine);
    await bench.restart();
    if (existsSync(bench.rows)) return bench;

    // A month's ids are not all recent.
    const forgetting = setInterval(() => sql(machine, 'TRUNCATE recent_ids'), 60_000).unref();
    await machine.ttft('simulate', '--site', 'bench', '--samples', size, '--days', '30');
    clearInterval(forgetting);
    await until('sealing', () => sql(machine, 'SELECT count(*) FROM unsealed') === '0', 600_000);
    sql(machine, 'VACUUM ANALYZE');
    const columns = `country, device, cache, browser, outcome, hidden, ttft_ms, ${PHASES.join(', ')}`;
    sql(machine, `\\copy (SELECT ${columns} FROM ttft_samples) TO '${bench.rows}.part' (FORMAT csv, HEADER)`);
    renameSync(`${bench.rows}.part`, bench.rows);
    return bench;
  }

  /** The same samples, for the peers. */
  get rows(): string {
    return `${this.machine.dataDir}.csv`;
  }

  async restart(...flags: string[]): Promise<void> {
    await this.collector?.stop('SIGTERM');
    this.collector = await this.machine.start('serve', '--admin-token', ADMIN_TOKEN, ...flags);
  }

  /** Stops the collector, and gives the peers' milliseconds for each case, on so many copies of the rows. */
  async peers(copies: number): Promise<Record<string, number[]>> {
    await this.collector.stop('SIGTERM');
    const script = join(ROOT, 'tests/bench/report_peers.py');
    const args = [script, this.rows, `${copies}`, REST, ...CASES.map(condition)];
    return JSON.parse(execFileSync(join(TARGET, 'report-peers/bin/python'), args, { encoding: 'utf8' }));
  }
}

export function printTimes(times: Record<string, number[]>): void {
  const cell = (ms: number, at: number) =>
    `${ms.toFixed(1)} ms, ${(ms / times['ttft, warm'][at]).toFixed(1)}x`;
  const row = (cases: number[]) =>
    Object.fromEntries(cases.map((ms, at) => [`${CASES[at].length} filters`, cell(ms, at)]));
  console.table(Object.fromEntries(Object.entries(times).map(([name, cases]) => [name, row(cases)])));
}
