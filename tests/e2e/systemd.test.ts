// deploy/ttft.service, as far as it goes where systemd is not running.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Machine, ROOT, sample, until } from '../support/collector';
import { isRunning } from '../support/processes';
import { run } from '../support/programs';

const UNIT = join(ROOT, 'deploy/ttft.service');
const unit = readFileSync(UNIT, 'utf8');
const settings = (name: string) =>
  Array.from(unit.matchAll(new RegExp(`^${name}=(.*)`, 'gm')), ([, value]) => value);

/** The system calls in one of systemd's groups, and in the groups within it. */
async function callsIn(group: string): Promise<string[]> {
  const listed = (await run('systemd-analyze', ['syscall-filter', group])).match(/(?<=^ +)[@\w-]+$/gm) ?? [];
  return (await Promise.all(listed.map((name) => (name.startsWith('@') ? callsIn(name) : name)))).flat();
}

test('systemd finds no fault in the unit, and rates its exposure at 2 of 10 or less', async (t) => {
  const machine = new Machine(t);
  const copy = join(machine.home, 'ttft.service');
  writeFileSync(copy, unit.replace('/usr/local/bin/ttft', machine.binary));
  await run('systemd-analyze', ['verify', '--recursive-errors=no', copy]);
  await run('systemd-analyze', ['security', '--offline=true', '--threshold=20', UNIT]);
});

test('its command, with the private Postgres, does nothing that the sandbox forbids', async (t) => {
  const machine = new Machine(t);
  machine.dropRoot();
  const [ttft, trace] = [machine.binary, join(machine.home, 'trace')];
  const variables = settings('Environment').map((pair) =>
    pair.replace('/var/lib/ttft', machine.home).split('='),
  );
  const args = settings('ExecStart')[0].split(' ').slice(1);
  machine.binary = 'strace';
  // With -D the collector stays the child, and gets the signal.
  const collector = await machine.launch(['-D', '-f', '-o', trace, ttft, ...args], {
    ...Object.fromEntries(variables),
    TTFT_LISTEN: '127.0.0.1:0',
  });
  machine.binary = ttft;
  await machine.ttft('site', 'add', 'shop');
  await collector.beacon('shop', [sample({ ttft_ms: 321 })]);
  assert.match(await machine.ttft('report'), /321/);
  machine.dataDir = machine.home;
  const postgres = machine.postgresPid;
  assert.ok(isRunning(postgres));
  assert.equal(await collector.stop('SIGTERM'), 0);
  await until('Postgres to stop', () => !isRunning(postgres));

  const traced = readFileSync(trace, 'utf8');
  const found = (pattern: RegExp) => [
    ...new Set(traced.match(pattern) ?? assert.fail(`the trace has no ${pattern}`)),
  ];
  const [allowed, denied] = await Promise.all(
    settings('SystemCallFilter').map((group) => callsIn(group.replace('~', ''))),
  );
  const calls = found(/(?<=^\d+ +)\w+(?=\()/gm);
  assert.ok(calls.includes('fdatasync'), 'Postgres was not traced');
  assert.deepEqual(
    calls.filter((call) => !allowed.includes(call) || denied.includes(call)),
    [],
  );
  const families = settings('RestrictAddressFamilies')[0].split(' ');
  assert.deepEqual(
    found(/(?<=socket\()AF_\w+/g).filter((family) => !families.includes(family)),
    [],
  );
  assert.equal(traced.match(/PROT_WRITE\|PROT_EXEC|mprotect.*PROT_EXEC/g), null);
  // Postgres writes by paths relative to its data, and the sandbox has a /dev/shm of its own.
  const written = found(/(?<=openat\(AT_FDCWD, ")\/[^"]*(?=", O_(WRONLY|RDWR))/g);
  assert.deepEqual(
    written.filter((path) => !path.startsWith(machine.home) && !/^\/dev\/(null|tty|shm\/)/.test(path)),
    [],
  );
});
