// Installs the npm package from its tarball into a copy of tests/browser/app, and builds that with Vite.

import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { ROOT } from '../paths';
import { newestPackage } from '../probe-files';
import { scratchFolder } from '../programs';
import { type Routes, whole } from '../replies';
import type { Route, Site } from './site';
import type { Tab } from './tab';
import type { Open } from './test';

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
  run('npm', 'install', '--offline', '--no-audit', newestPackage());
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

export const openApp = (open: Open, routes: Record<string, Route>): Promise<Tab> =>
  open({ routes: { ...installedApp().routes, ...routes } });

/** Serves one of the Fetch-style routes in the app's `route.js`. */
export async function appRoute(name: string, moreArguments: (site: Site) => unknown[]): Promise<Route> {
  const handler = (await import(join(installedApp().folder, 'route.js')))[name];
  return async ({ body }, response, site) => {
    const answer = await handler(new Request(site.url, { method: 'POST', body }), ...moreArguments(site));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    pipeline(Readable.fromWeb(answer.body), response, () => {});
  };
}
