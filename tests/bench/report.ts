// Reports beside percentile_disc, DuckDB and chdb, on the same rows in the same run. See docs/reports.md.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { postgresTool, sql } from '../support/postgres';
import { peakMegabytes } from '../support/processes';
import { medianMs, rank } from './rank';
import { Bench, CASES, condition, pathOf, printTimes } from './turns';

const SIZES = (process.env.SIZES ?? '1M,10M').split(',');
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

for (const size of SIZES) {
  test(`${size} samples`, async (t) => {
    const bench = await Bench.with(t, size);
    const { machine } = bench;
    const ask = (path: string) => bench.collector.api(`sites/bench/${path}&${PERIOD}`);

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
        await bench.restart();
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
    // Each asks for another sample, from anywhere in the month.
    const known = 'SELECT id, trace_id, page FROM samples TABLESAMPLE SYSTEM (1) WHERE trace_id IS NOT NULL';
    for (const [column, name] of ['id', 'trace_id', 'page'].entries()) {
      const rows = sql(machine, `${known} ORDER BY random() LIMIT 20`).split('\n');
      const find = async () => {
        const { samples } = await ask(`samples?where=${name}:${rows.pop().split('|')[column]}`);
        assert.ok(samples.length > 0);
      };
      others[`a lookup by ${name}`] = Math.round(await medianMs(11, find));
    }
    const [usualPeak, roomy] = [peakMegabytes(bench.collector.run.child.pid), await ask(pathOf([]))];
    await bench.restart('--report-memory', '32MB');
    times['ttft, in 32 MB'] = [];
    for (const filters of CASES) times['ttft, in 32 MB'].push(await medianMs(3, () => ask(pathOf(filters))));
    assert.deepEqual((await ask(pathOf([]))).total.percentiles, roomy.total.percentiles);
    const crampedPeak = peakMegabytes(bench.collector.run.child.pid);

    printTimes({ ...times, ...(await bench.peers(1)) });
    console.table(others);
    console.log(`worst error: ${(100 * worstError).toFixed(2)}%`);
    console.log(
      `peak resident: ${Math.round(usualPeak)} MB, and ${Math.round(crampedPeak)} MB with a cap of 32 MB`,
    );
  });
}
