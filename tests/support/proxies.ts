import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Lifetime } from './lifetime';
import { freePort } from './loopback';
import { ROOT } from './paths';
import { scratchFolder, serve } from './programs';

/** A snippet of deploy/, with the two changes that its user makes: the collector's address and the path. */
export function shipped(file: string, collectorUrl: string, path = '/ttft/'): string {
  return readFileSync(join(ROOT, 'deploy', file), 'utf8')
    .replaceAll('127.0.0.1:8787', new URL(collectorUrl).host)
    .replaceAll('/ttft/', path);
}

/** A real nginx with these directives in its `server` and `http` blocks. Returns its URL. */
export async function startNginx(t: Lifetime, server: string, http = ''): Promise<string> {
  const [folder, port] = [scratchFolder(), await freePort()];
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events {}
     http { access_log off; ${folders.join(' ')} ${http} server { listen 127.0.0.1:${port}; ${server} } }`,
  );
  await serve(t, port, ['nginx', '-p', folder, '-c', 'nginx.conf', '-e', 'error.log']);
  return `http://127.0.0.1:${port}`;
}

export const behindNginx = (t: Lifetime, upstream: string, directives: string): Promise<string> =>
  startNginx(t, `location / { proxy_pass ${upstream}; ${directives} }`);

/** A real Caddy with these site blocks. It signs its own certificates, and leaves the machine's trust alone. */
export async function startCaddy(
  t: Lifetime,
  port: number,
  sites: string,
  env: NodeJS.ProcessEnv = {},
): Promise<void> {
  const folder = scratchFolder();
  const options = [
    'admin off',
    'default_bind 127.0.0.1',
    'auto_https disable_redirects',
    'local_certs',
    'skip_install_trust',
  ];
  writeFileSync(join(folder, 'Caddyfile'), `{\n${options.join('\n')}\n}\n${sites}`);
  await serve(t, port, ['caddy', 'run'], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, ...env },
  });
}
