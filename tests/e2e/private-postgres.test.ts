import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Machine, sample, until } from '../support/collector';
import { sql } from '../support/postgres';
import { isRunning } from '../support/processes';

async function startWithOneSample(machine) {
  const collector = await machine.start('serve');
  await collector.addSite('shop');
  assert.equal((await collector.beacon('shop', [sample({ ttft_ms: 321 })])).status, 200);
  return collector;
}

async function assertSampleIsKept(machine) {
  const { total } = JSON.parse(await machine.ttft('report', '--format', 'json'));
  assert.deepEqual([total.samples, total.percentiles.p50.value], [1, 321]);
}

test('it stops with the collector, keeps its data, and the sign-in link is printed only once', async (t) => {
  const machine = new Machine(t);
  const first = await startWithOneSample(machine);
  const postgres = machine.postgresPid;
  const settings = "SELECT current_setting('fsync'), current_setting('listen_addresses')";
  assert.equal(sql(machine, settings), 'on|');
  assert.equal(await first.stop('SIGINT'), 0);
  assert.equal(isRunning(postgres), false);

  const second = await machine.start('serve');
  assert.ok(first.signInLink && !second.signInLink);
  await assertSampleIsKept(machine);
});

test('it runs for an ordinary user, in a folder too deep for a socket', async (t) => {
  const machine = new Machine(t);
  machine.dropRoot();
  for (const folder of ['a, "b"', 'deep'.repeat(40)]) {
    machine.dataDir = join(machine.home, folder);
    const collector = await startWithOneSample(machine);
    await assertSampleIsKept(machine);
    await collector.stop('SIGTERM');
  }
});

test('it does not outlive a collector that is killed', async (t) => {
  const machine = new Machine(t);
  const collector = await startWithOneSample(machine);
  const postgres = machine.postgresPid;
  await collector.stop('SIGKILL');
  await machine.start('serve');
  assert.equal(isRunning(postgres), false);
  await assertSampleIsKept(machine);
});

test('it recovers when both are killed and another process has taken its id', async (t) => {
  const machine = new Machine(t);
  const collector = await startWithOneSample(machine);
  collector.run.child.kill('SIGSTOP');
  process.kill(machine.postgresPid, 'SIGKILL');
  await collector.stop('SIGKILL');
  const lock = join(machine.dataDir, 'postgres/data/postmaster.pid');
  writeFileSync(lock, readFileSync(lock, 'utf8').replace(/^\d+/, String(process.pid)));

  await machine.start('serve');
  await assertSampleIsKept(machine);
});

test('it is started again when it dies', async (t) => {
  const machine = new Machine(t);
  const collector = await startWithOneSample(machine);
  process.kill(machine.postgresPid, 'SIGKILL');
  await until('the restart', () => collector.run.stderr.includes('starting it again'));
  await until('a report', async () => (await machine.run(['report'])).code === 0);
  await assertSampleIsKept(machine);
});

test('a folder in use, data of another major version and a missing Postgres are each named', async (t) => {
  const machine = new Machine(t);
  const failure = async (...args) => {
    const { code, stderr } = await machine.run([
      'serve',
      '--listen',
      '0',
      '--data-dir',
      machine.dataDir,
      ...args,
    ]);
    assert.equal(code, 1);
    return stderr;
  };
  const collector = await machine.start('serve');
  assert.match(await failure(), /another ttft is using/);
  await collector.stop('SIGTERM');
  assert.match(await failure('--postgres-bin', machine.home), /Postgres 14 or later is not installed/);
  writeFileSync(join(machine.dataDir, 'postgres/data/PG_VERSION'), '9999\n');
  assert.match(await failure(), /written by Postgres 9999.*The data is untouched/);
});
