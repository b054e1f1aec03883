// Real TLS behind a proxy that delays, and a real nginx.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createTlsServer } from 'node:https';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { until } from './until.js';
import { freePort } from './webdriver.js';

function scratchFolder(context) {
  const folder = mkdtempSync(join(tmpdir(), 'ttft-browser-'));
  context.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** Serves `handle` over TLS, `roundTrip` milliseconds away, and returns the origin. */
export async function serveFarAway(context, handle, roundTrip) {
  const pem = join(scratchFolder(context), 'localhost.pem');
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost';
  execFileSync('openssl', [...request.split(' '), '-keyout', pem, '-out', pem], { stdio: 'ignore' });
  const server = createTlsServer(
    { key: readFileSync(pem), cert: readFileSync(pem), keepAliveTimeout: 60_000 },
    handle,
  );
  const port = await listen(server);

  const proxy = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on('data', (data) => setTimeout(() => to.write(data), roundTrip / 2));
      from.on('close', () => setTimeout(() => to.destroy(), roundTrip));
      from.on('error', () => {});
    }
  });
  context.after(() => [proxy.close(), server.close().closeAllConnections()]);
  return `https://localhost:${await listen(proxy)}`;
}

/** Puts nginx with `directives` in front of `upstream`, and returns its origin. */
export async function behindNginx(context, upstream, directives) {
  const [folder, port] = [scratchFolder(context), await freePort()];
  chmodSync(folder, 0o755);
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${name};`,
  );
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid pid; events {}
    http { access_log off; ${paths.join(' ')}
      server { listen 127.0.0.1:${port}; location / { proxy_pass ${upstream}; ${directives} } } }`,
  );
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = spawn('nginx', ['-p', folder, '-e', 'stderr', '-c', 'nginx.conf'], { env, stdio: 'ignore' });
  context.after(() => nginx.kill());
  const origin = `http://127.0.0.1:${port}`;
  await until('nginx listens', () => fetch(`${origin}/elsewhere`).catch(() => false));
  return origin;
}
