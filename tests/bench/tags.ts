// Questions about a tag with 50,000 values, beside Postgres on the same rows. See docs/reports.md.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Machine, TARGET, until } from '../support/collector';
import { sql } from '../support/postgres';
import { medianMs } from './rank';

const VALUES = 50_000;
const CUSTOMER = "tags->>'customer'";
const counts = (condition: string) =>
  `SELECT ${CUSTOMER}, count(*) FROM ttft_samples WHERE ${condition} GROUP BY 1 ORDER BY 2 DESC LIMIT 10`;
const p95 = (by: string, condition: string) =>
  `SELECT ${by}, percentile_disc(0.95) WITHIN GROUP (ORDER BY ttft_ms) FROM ttft_samples WHERE ${condition}
   GROUP BY 1 ORDER BY count(*) DESC LIMIT 300`;
const QUESTIONS = {
  'tags?name=customer': counts('true'),
  'tags?name=customer&prefix=c123': counts(`${CUSTOMER} ILIKE 'c123%'`),
  'report?by=tag.customer': p95(CUSTOMER, 'true'),
  'report?where=tag.customer:c1234': p95('country', `${CUSTOMER} = 'c1234'`),
};

test('a million samples', async (t) => {
  const machine = new Machine(t);
  machine.binary = join(TARGET, 'release/ttft');
  const collector = await machine.start('serve');
  await machine.ttft('simulate', '--site', 'bench', '--samples', '1M', '--days', '30');
  const spread = `jsonb_build_object('customer', 'c' || abs(hashtext(page) % ${VALUES}))`;
  sql(machine, `UPDATE samples SET tags = tags || ${spread}; SELECT ttft_rebuild_blocks()`);
  await until('sealing', () => sql(machine, 'SELECT count(*) FROM unsealed') === '0', 600_000);
  sql(machine, 'VACUUM FULL ANALYZE');

  const ask = (path: string) => collector.api(`sites/bench/${path}&since=60d`);
  const rows: Record<string, object> = {};
  for (const [path, query] of Object.entries(QUESTIONS)) {
    const [first, warm] = [await medianMs(1, () => ask(path)), await medianMs(9, () => ask(path))];
    const peer = await medianMs(3, async () => sql(machine, `SET work_mem = '1GB'; ${query}`));
    rows[path] = { first: Math.round(first), warm: Math.round(warm), postgres: Math.round(peer) };
  }
  assert.ok((await ask('tags?name=customer')).tags[0].value_count > 0.99 * VALUES);
  console.table(rows);
});
