// One sender or reader must not spoil the service for all, and a full disk must be named.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, statfsSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { ADMIN_TOKEN, Machine, sample, until } from '../support/collector';
import { sql } from '../support/postgres';
import { peakMegabytes } from '../support/processes';
import { needs, scratchFolder, start } from '../support/programs';

async function withShop(t, machine = new Machine(t)) {
  const collector = await machine.start('serve', '--admin-token', ADMIN_TOKEN);
  await collector.addSite('shop');
  const open = async (localAddress) => {
    const socket = connect({ port: new URL(collector.url).port, host: '127.0.0.1', localAddress });
    t.after(() => socket.destroy());
    await once(socket, 'connect');
    return socket.on('error', () => {});
  };
  return { machine, collector, open };
}

/** Holds up whoever needs a table, until the function that it gives is called. */
async function lock(t, machine, table) {
  const psql = start('psql', ['-X', '-h', join(machine.dataDir, 'postgres'), '-U', 'ttft', 'postgres']);
  t.after(() => psql.child.kill());
  psql.child.stdin.write(`BEGIN; LOCK ${table};\n`);
  await until('the lock', () => psql.stdout.includes('LOCK TABLE'));
  return () => psql.child.stdin.end();
}

const heldUp = (machine) =>
  Number(sql(machine, "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'relation'"));

test('an address that holds every connection gives some up to others', async (t) => {
  const { collector, open } = await withShop(t);
  const ask = (socket) => once(socket.write('GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n') && socket, 'data');
  const office = await Promise.all(Array.from({ length: 300 }, () => open('127.0.0.3')));
  await Promise.all(office.map(ask));
  let closed = 0;
  for (let count = 0; count < 4_200; count++) {
    await ask((await open('127.0.0.2')).on('close', () => closed++));
  }
  assert.equal((await collector.beacon('shop', [sample()])).status, 200);
  await until('the surplus to be closed', () => closed >= 300 + 4_200 - 4_096);
  assert.ok(closed < 500 && office.every((socket) => !socket.destroyed));
});

test('bodies in one-byte chunks take little memory', async (t) => {
  const { collector, open } = await withShop(t);
  const before = peakMegabytes(collector.run.child.pid);
  // Kept piece by piece, these would take some 60 MB.
  const sockets = await Promise.all(Array.from({ length: 25 }, () => open()));
  const head =
    'POST /v1/samples HTTP/1.1\r\nHost: a\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n';
  // Each is refused, as too large or too slow, and a reset may overtake that answer.
  const closed = sockets.map((socket) => new Promise((done) => socket.resume().on('close', done)));
  for (const socket of sockets) socket.write(head + '1\r\n \r\n'.repeat(66_000));
  await Promise.all(closed);
  assert.ok(peakMegabytes(collector.run.child.pid) - before < 30);
});

test('while one reader’s reports are stuck, another’s and the checks of alerts go on', async (t) => {
  const { machine, collector } = await withShop(t);
  await collector.addSite('blog');
  await collector.beacon(
    'blog',
    Array.from({ length: 40 }, () => sample({ outcome: 'error' })),
  );
  const old = { ...sample(), time: new Date(Date.now() - 30 * 86_400_000) };
  await machine.run(['import', '--site', 'shop'], { input: JSON.stringify(old) });
  const day = sql(machine, 'SELECT tableoid::regclass FROM samples ORDER BY time LIMIT 1');
  const unlock = await lock(t, machine, day);

  const stuck = Array.from({ length: 30 }, () => collector.api('sites/shop/samples').catch(() => {}));
  await until('the reader to be stuck', () => heldUp(machine) >= 2);
  assert.equal((await collector.api('sites/blog/report')).total.samples, 40);
  await machine.ttft('alert', 'set', 'failing', 'errors > 5%', '--site', 'blog', '--window', '5m');
  await until('the alert', async () => (await collector.api('sites/blog/alerts')).alerts.length === 1);
  unlock();
  await Promise.all(stuck);
});

test('Ctrl-C stops a deletion after a step, and a dry run deletes nothing', async (t) => {
  const { machine } = await withShop(t);
  await machine.ttft('simulate', '--site', 'trial', '--samples', '600', '--days', '6');
  const flags = ['delete', '--site', 'trial', '--all'];
  assert.equal(await machine.ttft(...flags, '--dry-run'), 'Would delete 600 samples.\n');

  const unlock = await lock(t, machine, 'thinned_days');
  const deleting = machine.spawn(flags);
  await until('a step', () => heldUp(machine));
  deleting.child.kill('SIGINT');
  unlock();
  assert.equal(await deleting.exited, 1);
  const deleted = Number(deleting.stderr.match(/stopped after (\d+) samples;/)[1]);
  assert.ok(deleted > 0 && deleted < 600);
  assert.equal(await machine.ttft(...flags), `Deleted ${600 - deleted} samples.\n`);
});

const MOUNTING = {
  name: 'the right to mount',
  isPresent() {
    const folder = scratchFolder();
    return (
      spawnSync('mount', ['-t', 'tmpfs', 'tmpfs', folder]).status === 0 &&
      !spawnSync('umount', [folder]).status
    );
  },
};

test(
  'a full disk is named until there is room again, and nothing acknowledged is lost',
  needs(MOUNTING),
  async (t) => {
    const [machine, disk] = [new Machine(t), scratchFolder()];
    execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=200m', 'tmpfs', disk]);
    t.after(() => execFileSync('umount', ['--lazy', disk]));
    machine.dataDir = join(disk, 'data');
    mkdirSync(machine.dataDir);
    const { collector } = await withShop(t, machine);
    let stored = 0;
    const send = async () => {
      const response = await collector.beacon(
        'shop',
        Array.from({ length: 100 }, () => sample()),
      );
      const answer = await response.json();
      stored += answer.accepted ?? 0;
      return answer;
    };
    const readiness = async () => (await fetch(`${collector.url}/readyz`)).text();
    await send();

    const { bavail, bsize } = statfsSync(disk);
    spawnSync('fallocate', ['-l', `${bavail * bsize}`, join(disk, 'filler')]);
    assert.match(await until('a refusal', async () => (await send()).detail), /disk is full/);
    for (const _ of [1, 2, 3]) assert.match(await readiness(), /disk is full/);
    assert.match(collector.run.stderr, /cannot be written: the database's disk is full/);
    assert.doesNotMatch(collector.run.stderr, /written again|room again/);

    rmSync(join(disk, 'filler'));
    await until('readiness', async () => (await readiness()) === 'ok\n');
    assert.equal((await send()).accepted, 100);
    assert.equal((await collector.api('sites/shop/report')).total.samples, stored);
  },
);
