// Reports beside percentile_disc, DuckDB and chdb, on the same rows in the same run. See docs/reports.md.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { ADMIN_TOKEN, Machine, ROOT, TARGET, until } from '../support/collector';
import { postgresTool, sql } from '../support/postgres';
import { peakMegabytes } from '../support/processes';
import { medianMs, rank } from './rank';

const SIZES = (process.env.SIZES ?? '1M,10M').split(',');
const FILTERS = ['model:sage-70b', 'device:desktop', 'route:/api/chat'];
const CASES = [0, 1, 3].map((count) => FILTERS.slice(0, count));
const PHASES = ['app', 'dns', 'connect', 'tls', 'setup', 'wait', 'render'].map((name) => `${name}_ms`);
const PERIOD = 'since=60d';
const OTHER_QUESTIONS = [
  'report?by=&interval=1h',
  'report?by=release&interval=1d',
  'report?by=city,browser,turn',
  'report?exact=true',
  'compare?a=release:2.4.0&b=release:2.5.0',
  'compare?a=release:2.4.0&b=release:2.5.0&hold=prompt_size,model,country',
  'report?by=city&order=excess',
  'explain?',
];

/** All that a report gives besides percentiles. */
const REST = [
  'count(*), count(ttft_ms)',
  ...["outcome = 'error'", "outcome = 'abandoned'", "outcome = 'stopped'", 'hidden']
    .concat([100, 500, 1000, 10_000].map((limit) => `ttft_ms <= ${limit}`))
    .map((condition) => `count(*) FILTER (WHERE ${condition})`),
  ...PHASES.map((phase) => `sum(${phase}), count(${phase})`),
].join(', ');

const condition = (filters: string[]) =>
  ['true', ...filters.map((filter) => filter.replace(/:(.*)/, " = '$1'"))].join(' AND ');
const pathOf = (filters: string[]) => `report?${filters.map((filter) => `where=${filter}`).join('&')}`;

for (const size of SIZES) {
  test(`${size} samples`, async (t) => {
    const machine = new Machine(t);
    machine.binary = join(TARGET, 'release/ttft');
    if (process.env.KEEP_IN) machine.dataDir = resolve(process.env.KEEP_IN, size);
    const start = (...flags: string[]) => machine.start('serve', '--admin-token', ADMIN_TOKEN, ...flags);
    let collector = await start();
    const restart = async (...flags: string[]) => {
      await collector.stop('SIGTERM');
      collector = await start(...flags);
    };
    const ask = (path: string) => collector.api(`sites/bench/${path}&${PERIOD}`);

    if ((await collector.api('sites')).sites.length === 0) {
      await machine.ttft('simulate', '--site', 'bench', '--samples', size, '--days', '30');
    }
    const rows = `${machine.dataDir}.csv`;
    if (!existsSync(rows)) {
      await until('sealing', () => sql(machine, 'SELECT count(*) FROM unsealed') === '0', 600_000);
      sql(machine, 'VACUUM ANALYZE');
      const columns = `country, model, device, route, outcome, hidden, ttft_ms, ${PHASES.join(', ')}`;
      sql(machine, `\\copy (SELECT ${columns} FROM ttft_samples) TO '${rows}.part' (FORMAT csv, HEADER)`);
      renameSync(`${rows}.part`, rows);
    }

    const times: Record<string, number[]> = {
      'ttft, warm': [],
      'ttft, after a restart': [],
      percentile_disc: [],
    };
    let worstError = 0;
    for (const filters of CASES) {
      const select = `SELECT country, percentile_disc('{0.5, 0.75, 0.9, 0.95, 0.99}'::float8[])
        WITHIN GROUP (ORDER BY ttft_ms) FROM ttft_samples WHERE site = 'bench' AND ${condition(filters)} GROUP BY 1`;
      const runs = [1, 2].map(() =>
        postgresTool(
          machine,
          'psql',
          '-XAtq',
          '-c',
          "SET work_mem = '1GB'",
          '-c',
          '\\timing on',
          '-c',
          select,
        ),
      );
      times.percentile_disc.push(Math.min(...runs.map((run) => Number(run.match(/Time: ([\d.]+)/)?.[1]))));

      const firstTimes: number[] = [];
      while (firstTimes.length < 3) {
        await restart();
        firstTimes.push(await medianMs(1, () => ask(pathOf(filters))));
      }
      times['ttft, after a restart'].push(rank(firstTimes, 50));
      times['ttft, warm'].push(await medianMs(21, () => ask(pathOf(filters))));

      const { groups } = await ask(pathOf(filters));
      for (const [, country, values] of runs[0].matchAll(/^(\w\w)\|\{(.*)\}$/gm)) {
        const { percentiles } = groups.find((group) => group.key.country === country);
        Object.values<{ value: number }>(percentiles).forEach(({ value }, at) => {
          worstError = Math.max(worstError, Math.abs(value / Number(values.split(',')[at]) - 1));
        });
      }
    }
    assert.ok(worstError < 0.01);

    const others: Record<string, number> = {};
    for (const path of OTHER_QUESTIONS) others[path] = Math.round(await medianMs(3, () => ask(path)));
    const [usualPeak, roomy] = [peakMegabytes(collector.run.child.pid), await ask(pathOf([]))];
    await restart('--report-memory', '32MB');
    times['ttft, in 32 MB'] = [];
    for (const filters of CASES) times['ttft, in 32 MB'].push(await medianMs(3, () => ask(pathOf(filters))));
    assert.deepEqual((await ask(pathOf([]))).total.percentiles, roomy.total.percentiles);
    const crampedPeak = peakMegabytes(collector.run.child.pid);
    await collector.stop('SIGTERM');

    const peers = [join(ROOT, 'tests/bench/report_peers.py'), rows, REST, ...CASES.map(condition)];
    Object.assign(
      times,
      JSON.parse(execFileSync(join(TARGET, 'report-peers/bin/python'), peers, { encoding: 'utf8' })),
    );

    const cell = (ms: number, at: number) =>
      `${ms.toFixed(1)} ms, ${(ms / times['ttft, warm'][at]).toFixed(1)}x`;
    const row = (cases: number[]) =>
      Object.fromEntries(cases.map((ms, at) => [`${CASES[at].length} filters`, cell(ms, at)]));
    console.table(Object.fromEntries(Object.entries(times).map(([name, cases]) => [name, row(cases)])));
    console.table(others);
    console.log(`worst error: ${(100 * worstError).toFixed(2)}%`);
    console.log(
      `peak resident: ${Math.round(usualPeak)} MB, and ${Math.round(crampedPeak)} MB with a cap of 32 MB`,
    );
  });
}
