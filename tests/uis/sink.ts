// Stands in for the collector: it serves the probe and keeps what the probe sends.

import { json } from 'node:stream/consumers';
import type { Lifetime } from '../support/lifetime';
import { serveHttp } from '../support/loopback';
import { readProbe } from '../support/probe-files';
import { byPath, whole } from '../support/replies';
import type { Sample as Sent } from '../support/samples';

export interface Sample extends Sent {
  /** When its turn began, by `Date.now()`. */
  sentAt: number;
}

export interface Sink {
  origin: string;
  snippet: string;
  /** By id, since the collector counts a repeated delivery once. */
  samples: Map<string, Sample>;
}

export async function startSink(lifetime: Lifetime, probeFolder?: string): Promise<Sink> {
  const { stub, script, wasm, wasmName } = readProbe(probeFolder);
  const samples = new Map<string, Sample>();
  const routes = byPath({
    '/': whole('<!doctype html><title>Elsewhere</title>', 'text/html'),
    '/ttft.js': whole(script, 'text/javascript'),
    [`/${wasmName}`]: whole(wasm, 'application/wasm'),
    '/v1/samples': async (request, response) => {
      const batch = request.method === 'POST' ? ((await json(request)) as { samples: Sent[] }).samples : [];
      for (const sample of batch.filter(({ id }) => !samples.has(id))) {
        samples.set(sample.id, { ...sample, sentAt: Date.now() - sample.age_ms });
      }
      response.writeHead(204).end();
    },
  });
  const origin = await serveHttp(lifetime, (request, response) => {
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('access-control-allow-headers', '*');
    routes(request, response);
  });
  const snippet = `<script>${stub}</script>\n<script async src="${origin}/ttft.js" data-site="shop"></script>`;
  return { origin, snippet, samples };
}
