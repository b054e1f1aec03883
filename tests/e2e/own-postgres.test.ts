// A team's own Postgres: behind a real PgBouncer, and over TLS.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, chownSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ADMIN_TOKEN, Machine, sample, until } from '../support/collector';
import { freePort } from '../support/loopback';
import { emptyDatabase } from '../support/postgres';
import { IS_ROOT } from '../support/processes';
import { needs, scratchFolder, serve } from '../support/programs';
import { selfSigned } from '../support/tls';

async function assertWorks(t, url, env = {}) {
  const machine = new Machine(t);
  machine.env = env;
  const collector = await machine.start('serve', '--database-url', url, '--admin-token', ADMIN_TOKEN);
  await collector.addSite('shop');
  await collector.beacon('shop', [sample({ tokens_per_s: 0.1 + 0.2 }), sample({ release: 'test' })]);
  assert.match(await machine.ttft('delete', '--site', 'shop', '--where', 'release:test'), /Deleted 1 /);
  assert.equal((await collector.api('sites/shop/report')).total.samples, 1);
  assert.equal((await collector.api('sites/shop/samples')).samples[0].tokens_per_s, 0.1 + 0.2);
  await machine.ttft('backup', join(machine.home, 'backup'), '--database-url', url);
  await machine.ttft('site', 'remove', 'shop');
  await collector.stop('SIGTERM');
  assert.doesNotMatch(collector.run.stderr, /WARN|ERROR/);
}

async function refusal(t, url) {
  const { code, stderr } = await new Machine(t).run(['backup', '--database-url', url]);
  assert.equal(code, 1);
  return stderr;
}

test(
  'PgBouncer works in session mode, and in transaction mode or with what to set',
  needs('pgbouncer'),
  async (t) => {
    const [database, folder, port] = [await emptyDatabase(t), scratchFolder(), await freePort()];
    const target = `host=127.0.0.1 port=${new URL(database.tcpUrl).port} dbname=shared user=ttft`;
    writeFileSync(
      join(folder, 'pgbouncer.ini'),
      `[databases]\nsession = ${target}\ntransaction = ${target} pool_mode=transaction
[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = any\n`,
    );
    await serve(t, port, ['pgbouncer', ...(IS_ROOT ? ['-u', 'nobody'] : []), join(folder, 'pgbouncer.ini')]);
    const url = (mode) => `postgres://ttft@127.0.0.1:${port}/${mode}`;

    // From this version it keeps prepared statements by default.
    if (
      Number(
        execFileSync('pgbouncer', ['--version'])
          .toString()
          .match(/ 1\.(\d+)/)[1],
      ) >= 24
    ) {
      await assertWorks(t, url('transaction'));
    } else {
      for (const _ of ['first', 'again']) {
        const { code, stderr } = await new Machine(t).run([
          'serve',
          '--listen',
          '0',
          '--database-url',
          url('transaction'),
        ]);
        assert.deepEqual([code, /pool_mode = session/.test(stderr)], [1, true], stderr);
      }
      assert.equal(database.sql("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), '0');
    }
    await assertWorks(t, url('session'));
  },
);

test('TLS is checked against the system’s roots or a given CA', async (t) => {
  const [database, own, other] = [await emptyDatabase(t), selfSigned(), selfSigned()];
  // Postgres offers no TLS on its socket, so this one is started again with a port.
  const port = await freePort();
  const data = join(database.host.dataDir, 'postgres/data');
  const { uid, gid } = statSync(data);
  for (const [name, text] of [
    ['server.key', own.key],
    ['server.crt', own.cert],
  ]) {
    writeFileSync(join(data, name), text, { mode: 0o600 });
    chownSync(join(data, name), uid, gid);
  }
  writeFileSync(join(data, 'pg_hba.conf'), 'hostssl all all 127.0.0.1/32 trust\n');
  const program = join(database.sql("SELECT setting FROM pg_config WHERE name = 'BINDIR'"), 'postgres');
  await database.collector.stop('SIGTERM');
  for (const folder of [database.host.home, database.host.dataDir]) chmodSync(folder, 0o755);
  const settings = ['-c', 'ssl=on', '-c', 'listen_addresses=127.0.0.1', '-c', 'unix_socket_directories='];
  const server = await serve(t, port, [program, '-D', data, '-p', `${port}`, ...settings], {
    uid,
    gid,
    cwd: '/',
  });
  const url = (query, host = 'localhost') => `postgres://ttft@${host}:${port}/shared?${query}`;
  await until('Postgres', async () => /never used/.test(await refusal(t, url('sslmode=require'))));

  assert.match(await refusal(t, url('sslmode=disable')), /no encryption/);
  for (const query of [
    'sslmode=verify-full',
    'sslrootcert=system',
    `sslmode=require&sslrootcert=${other.file}`,
  ]) {
    assert.match(await refusal(t, url(query)), /invalid peer certificate/, query);
  }
  assert.match(
    await refusal(t, url(`sslmode=verify-full&sslrootcert=${own.file}`, '127.0.0.1')),
    /not valid for name/,
  );
  assert.match(await refusal(t, url(`sslmode=verify-ca&sslrootcert=${own.file}`, '127.0.0.1')), /never used/);
  await assertWorks(t, url(`sslmode=verify-full&sslrootcert=${own.file}`));
  await assertWorks(t, url('sslrootcert=system'), { SSL_CERT_FILE: own.file });
  server.child.kill('SIGINT');
  await server.exited;
});
