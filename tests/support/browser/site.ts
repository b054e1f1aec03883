// A small site with a chat page, the probe's files and a sink for beacons.

import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { bundle } from '../bundle';
import type { Lifetime } from '../lifetime';
import { listen } from '../loopback';
import { ROOT } from '../paths';
import { readProbe } from '../probe-files';
import { NOT_FOUND, pathOf, whole } from '../replies';
import type { Sample } from '../samples';

/** A request whose body has been read. */
export type Received = IncomingMessage & { path: string; body: string };
export type Route = (request: Received, response: ServerResponse, site: Site) => unknown;

export interface SiteSetup {
  head: string;
  body?: string;
  /** Of the page's response. */
  headers?: Record<string, string>;
  routes?: Record<string, Route>;
}

export interface Site {
  url: string;
  server: Server;
  /** By path. A test can change them at any time. */
  routes: Record<string, Route>;
  requests: Received[];
  /** The sink's route, which adds to `samples`. */
  accept: Route;
  samples: Sample[];
}

const probe = readProbe();

export const WASM_PATH = `/rum/${probe.wasmName}`;
export const STUB = `<script>${probe.stub}</script>`;
export const serveWasm = whole(probe.wasm, 'application/wasm');
export const serveScript = whole(probe.script, 'text/javascript');
export const tag = (attributes = ''): string =>
  `<script src="/rum/ttft.js" data-site="shop" ${attributes}></script>`;

/** Not minified, so that an error in the page names its function. */
const inPage = (name: string): Route =>
  whole(bundle(join(ROOT, 'tests/support/in-page', name), { minify: false }), 'text/javascript');

const FILES: Record<string, Route> = {
  '/elsewhere': whole('<!doctype html><p>Another page', 'text/html'),
  '/page.js': inPage('page.ts'),
  '/chat-worker.js': inPage('chat-worker.ts'),
  '/rum/ttft.js': serveScript,
  [WASM_PATH]: serveWasm,
};

const page = (
  head: string,
  body: string,
) => `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<script src="/page.js"></script>${head}
<form><input id="message"><button id="send">Send</button></form><button id="stop">Stop</button>
${body}<div id="log"></div>`;

export async function serveSite(t: Lifetime, { head, body = '', headers, routes }: SiteSetup): Promise<Site> {
  const samples: Sample[] = [];
  const accept: Route = (request, response) => {
    samples.push(...JSON.parse(request.body).samples);
    whole({})(request, response);
  };
  const home: Route = (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html', ...headers }).end(page(head, body));
  const server = createServer(async (incoming, response) => {
    const request = Object.assign(incoming, {
      path: pathOf(incoming),
      body: await text(incoming).catch(() => ''),
    });
    site.requests.push(request);
    const route: Route = site.routes[request.path] ?? NOT_FOUND;
    route(request, response, site);
  });
  const site: Site = {
    url: `http://127.0.0.1:${await listen(t, server)}`,
    server,
    routes: { ...FILES, '/': home, '/rum/v1/samples': accept, ...routes },
    requests: [],
    accept,
    samples,
  };
  return site;
}
