// The server of the UIs that come from npm.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { whole } from '../support/replies';
import { appFile } from './files';
import type { Setting } from './ui';

export const script = (source: string): RequestListener => whole(source, 'text/javascript; charset=utf-8');

/** Serves the app's index.html, with the snippet in it, and `routes` by path. */
export async function startWebApp(
  { lifetime, port, tag }: Setting,
  app: string,
  routes: Record<string, RequestListener>,
): Promise<void> {
  const html = readFileSync(appFile(app, 'index.html'), 'utf8').replace('<!-- ttft -->', () => tag.snippet);
  const all: typeof routes = { '/': whole(html, 'text/html; charset=utf-8'), ...routes };
  const server = createServer((request, response) => {
    const route = all[request.url?.split('?')[0] ?? ''] ?? whole('Not found', 'text/plain', 404);
    route(request, response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  lifetime.after(() => server.close().closeAllConnections());
}
