// Installs the npm package from its tarball into a copy of ../app, and builds that with Vite.

import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from '../../support/programs';
import { whole } from '../../support/replies';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const TYPES = { '.js': 'text/javascript', '.wasm': 'application/wasm' };

let app;

/** The app's folder, a function that runs a command in it, and the routes of its built files. */
export function installedApp() {
  if (app) return app;
  const parent = scratchFolder();
  const folder = join(parent, 'app');
  const env = { ...process.env, PATH: `${here('../../node_modules/.bin')}:${process.env.PATH}` };
  const run = (command, ...args) =>
    execFileSync(command, args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' });
  cpSync(here('../app'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  run(
    'npm',
    'install',
    '--offline',
    '--no-audit',
    run('npm', 'pack', '--silent', here('../../../web/loader')).trim(),
  );
  // Its other packages are found one folder up.
  symlinkSync(here('../../node_modules'), join(parent, 'node_modules'));
  run('vite', 'build');

  const routes = { '/': whole(readFileSync(join(folder, 'dist/index.html')), 'text/html') };
  for (const name of readdirSync(join(folder, 'dist/assets'))) {
    routes[`/assets/${name}`] = whole(readFileSync(join(folder, 'dist/assets', name)), TYPES[extname(name)]);
  }
  app = { folder, run, routes };
  return app;
}
