// A small site with a chat page, the probe's files and a sink for beacons.

import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { whole } from '../../support/replies';

const generated = new URL('../../../web/loader/generated/', import.meta.url);
const read = (name) => readFileSync(new URL(name, generated));
const wasmFile = readdirSync(generated).find((name) => name.endsWith('.wasm'));

export const WASM_PATH = `/rum/${wasmFile}`;
export const STUB = `<script>${read('stub.js')}</script>`;
export const serveWasm = whole(read(wasmFile), 'application/wasm');
export const serveScript = whole(read('ttft.js'), 'text/javascript');
export const tag = (attributes = '') => `<script src="/rum/ttft.js" data-site="shop" ${attributes}></script>`;

const page = (head, body) => `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<script src="/page.js"></script>${head}
<form><input id="message"><button id="send">Send</button></form><button id="stop">Stop</button>
${body}<div id="log"></div>`;

/** Serves `routes` by path. `site.samples` holds what the sink has accepted, and `site.requests` everything. */
export async function serve({ head, body = '', headers, routes = {} }) {
  const site = { samples: [], requests: [], routes: {} };
  site.accept = (request, response) => {
    site.samples.push(...JSON.parse(request.body).samples);
    whole({})(request, response);
  };
  site.routes = {
    '/': (_, response) =>
      response.writeHead(200, { 'content-type': 'text/html', ...headers }).end(page(head, body)),
    '/elsewhere': whole('<!doctype html><p>Another page', 'text/html'),
    '/page.js': whole(readFileSync(new URL('page.js', import.meta.url)), 'text/javascript'),
    '/rum/ttft.js': serveScript,
    [WASM_PATH]: serveWasm,
    '/rum/v1/samples': site.accept,
    ...routes,
  };
  site.handle = async (request, response) => {
    request.body = await text(request).catch(() => '');
    request.path = request.url.split('?')[0];
    site.requests.push(request);
    (site.routes[request.path] ?? whole('Not found', 'text/plain', 404))(request, response, site);
  };
  site.server = createServer(site.handle).listen(0, '127.0.0.1');
  await once(site.server, 'listening');
  site.port = site.server.address().port;
  site.url = `http://127.0.0.1:${site.port}`;
  site.close = () => site.server.close().closeAllConnections();
  return site;
}
