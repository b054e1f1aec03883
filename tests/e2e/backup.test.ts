import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ADMIN_TOKEN, Machine, sample, until } from '../support/collector';
import { sql } from '../support/postgres';
import { needs } from '../support/programs';

const LATER = process.env.LATER_POSTGRES ?? '';
const REPORT = [
  'report',
  '--site',
  'trial',
  '--by',
  'model',
  '--from',
  '2020-01-01',
  '--to',
  '2100-01-01',
  '--format',
  'json',
];

/** Rows, history, and the role that the manual gives Grafana. */
async function backedUp(t) {
  const machine = new Machine(t);
  const start = () => machine.start('serve', '--admin-token', ADMIN_TOKEN);
  const first = await start();
  await machine.ttft('simulate', '--site', 'trial', '--samples', '2000', '--days', '6');
  await machine.ttft('site', 'set', 'trial', '--retention-days', '2', '--history-days', '365');
  await first.addSite('shop');
  sql(machine, 'CREATE ROLE grafana LOGIN; GRANT SELECT ON ttft_samples TO grafana');
  await first.stop('SIGTERM');
  const collector = await start();
  await until('history', () => Number(sql(machine, 'SELECT count(*) FROM history_blocks')) >= 3);

  const [file, kept] = [join(machine.home, 'ttft.backup'), sample()];
  await collector.beacon('shop', [kept]);
  const { code, stderr } = await machine.run(['backup', file]);
  assert.deepEqual([code, /^Backed up shop, trial as of /.test(stderr)], [0, true], stderr);
  return { machine, collector, file, kept, report: await machine.ttft(...REPORT) };
}

async function assertRestores(t, { file, kept, report }, ...flags) {
  const fresh = new Machine(t);
  await fresh.ttft('restore', file, '--data-dir', fresh.dataDir, ...flags);
  const restored = await fresh.start('serve', ...flags);
  assert.equal(await fresh.ttft(...REPORT), report);
  const { accepted, duplicates } = await (await restored.beacon('shop', [kept, sample()])).json();
  assert.deepEqual([accepted, duplicates], [1, 1]);
  return fresh;
}

test('a backup restores whole or not at all, whatever roles its database had', async (t) => {
  const old = await backedUp(t);
  await assertRestores(t, old);

  const { machine, collector, file } = old;
  const restore = async (from, folder) => {
    const { code, stderr } = await machine.run(['restore', from, '--data-dir', folder]);
    assert.equal(code, 1);
    return stderr;
  };
  assert.match(await restore(file, machine.dataDir), /another ttft is using/);
  await collector.stop('SIGTERM');
  assert.match(await restore(file, machine.dataDir), /has sites already/);
  await machine.ttft('backup', file, '--data-dir', machine.dataDir);
  const cut = join(machine.home, 'cut');
  writeFileSync(cut, readFileSync(file).subarray(0, -3));
  assert.match(await restore(cut, join(machine.home, 'new')), /cut short or damaged/);
  await machine.ttft('restore', file, '--data-dir', join(machine.home, 'new'));
  assert.match((await machine.run(['backup', file, '--data-dir', machine.home])).stderr, /holds no database/);
});

test(
  'a backup restores into Postgres 18',
  needs({ name: 'Postgres 18', isPresent: () => existsSync(join(LATER, 'bin/postgres')) }),
  async (t) => {
    const fresh = await assertRestores(t, await backedUp(t), '--postgres-bin', join(LATER, 'bin'));
    assert.match(sql(fresh, 'SHOW server_version'), /^18/);
  },
);
