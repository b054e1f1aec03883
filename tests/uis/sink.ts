// Stands in for the collector: it serves the probe and keeps what the probe sends.

import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { listen } from '../support/loopback';
import { whole } from '../support/replies';
import type { Lifetime } from './ui';

export interface Sample {
  id: string;
  age_ms: number;
  outcome: string;
  ttft_ms?: number;
  transport?: string;
  found_by?: string;
  error_kind?: string;
  /** When its turn began, by `Date.now()`. */
  sentAt: number;
}

export interface Sink {
  origin: string;
  snippet: string;
  /** By id, since the collector counts a repeated delivery once. */
  samples: Map<string, Sample>;
}

export async function startSink(lifetime: Lifetime, probeFolder: string): Promise<Sink> {
  // Read at once, so that a rebuild during the run cannot mix two probes.
  const files = new Map(
    readdirSync(probeFolder).map((name) => [name, readFileSync(join(probeFolder, name))]),
  );
  const samples = new Map<string, Sample>();

  const server = createServer(async (request, response) => {
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('access-control-allow-headers', '*');
    const name = request.url?.slice(1).split('?')[0] ?? '';
    const file = files.get(name);
    if (file) {
      whole(file, extname(name) === '.wasm' ? 'application/wasm' : 'text/javascript')(request, response);
    } else if (name === '') {
      whole('<!doctype html><title>Elsewhere</title>', 'text/html')(request, response);
    } else if (name === 'v1/samples') {
      const batch = request.method === 'POST' ? ((await json(request)) as { samples: Sample[] }).samples : [];
      for (const sample of batch.filter(({ id }) => !samples.has(id))) {
        samples.set(sample.id, { ...sample, sentAt: Date.now() - sample.age_ms });
      }
      response.writeHead(204).end();
    } else {
      response.writeHead(404).end();
    }
  });
  const origin = `http://127.0.0.1:${await listen(lifetime, server)}`;
  const stub = String(files.get('stub.js')).trim();
  const snippet = `<script>${stub}</script>\n<script async src="${origin}/ttft.js" data-site="shop"></script>`;
  return { origin, snippet, samples };
}
