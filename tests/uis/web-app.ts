// The server of the UIs that come from npm.

import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { serveHttp } from '../support/loopback';
import { byPath, type Routes, whole } from '../support/replies';
import { appFile } from './files';
import type { Setting } from './ui';

export const script = (source: string): RequestListener => whole(source, 'text/javascript; charset=utf-8');

/** Serves the app's index.html, with the snippet in it, and `routes` by path. */
export async function startWebApp(
  { lifetime, port, tag }: Setting,
  app: string,
  routes: Routes,
): Promise<void> {
  const html = readFileSync(appFile(app, 'index.html'), 'utf8').replace('<!-- ttft -->', () => tag.snippet);
  await serveHttp(lifetime, byPath({ '/': whole(html, 'text/html; charset=utf-8'), ...routes }), port);
}
