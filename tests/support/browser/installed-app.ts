// Installs the npm package from its tarball into a copy of tests/browser/app, and builds that with Vite.

import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { ROOT } from '../paths';
import { scratchFolder } from '../programs';
import { type Routes, whole } from '../replies';

export interface App {
  folder: string;
  /** Runs a command in the folder, and returns its output. */
  run(command: string, ...args: string[]): string;
  /** Its built files. */
  routes: Routes;
}

const PACKAGES = join(ROOT, 'tests/node_modules');
const TYPES: Record<string, string> = { '.js': 'text/javascript', '.wasm': 'application/wasm' };

function install(): App {
  const parent = scratchFolder();
  const folder = join(parent, 'app');
  const env = { ...process.env, PATH: `${join(PACKAGES, '.bin')}:${process.env.PATH}` };
  const run: App['run'] = (command, ...args) =>
    execFileSync(command, args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' });
  cpSync(join(ROOT, 'tests/browser/app'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  const tarball = run('npm', 'pack', '--silent', join(ROOT, 'web/loader')).trim();
  run('npm', 'install', '--offline', '--no-audit', tarball);
  // Its other packages are found one folder up.
  symlinkSync(PACKAGES, join(parent, 'node_modules'));
  run('vite', 'build');

  const routes: Routes = { '/': whole(readFileSync(join(folder, 'dist/index.html')), 'text/html') };
  for (const name of readdirSync(join(folder, 'dist/assets'))) {
    routes[`/assets/${name}`] = whole(readFileSync(join(folder, 'dist/assets', name)), TYPES[extname(name)]);
  }
  return { folder, run, routes };
}

let app: App | undefined;

/** The first call builds it. */
export function installedApp(): App {
  app ??= install();
  return app;
}
