// A collector on a given database, with mocks for all that it and its commands call.

import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import type { TestContext } from 'node:test';
import { Webhook } from 'standardwebhooks';
import { Machine, until } from '../support/collector';
import { listen } from '../support/loopback';
import { DONE, play, ROLE, repeat, STOP, say, usage } from '../support/replies';
import type { Database } from './database';
import type { Fixture } from './fixture';
import type { Json } from './formats';

const SIGNING_SECRET = `whsec_${btoa('the signing secret of a fixture.')}`;

export interface Installation {
  url: string;
  /** An admin's. */
  token: string;
  database: Database;
  /** The destination `pager`, with the notices that it took. Their signatures have been checked. */
  pager: { isDown: boolean; notices: Json[] };
  run(command: string[], input?: string): Promise<{ code: number; stdout: string; stderr: string }>;
  stop(): Promise<unknown>;
}

async function startMocks(t: TestContext, pager: Installation['pager']): Promise<string> {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url === '/model') {
      return play(response, [ROLE, ...repeat(6, 40, say('word ')), STOP, usage(12, 6), DONE]);
    }
    if (request.url === '/pager') {
      if (pager.isDown) return response.writeHead(503, { 'retry-after': '600' }).end();
      const headers = request.headers as Record<string, string>;
      const payload = new Webhook(SIGNING_SECRET).verify(body, headers) as Json;
      pager.notices.push({ id: headers['webhook-id'], payload });
    }
    return response.end();
  });
  return `http://127.0.0.1:${await listen(t, server)}`;
}

/** Without a token, the database must be new, so that the collector makes its first one. */
export async function install(
  t: TestContext,
  database: Database,
  { token, flags = [] }: { token?: string; flags?: string[] } = {},
): Promise<Installation> {
  const machine = new Machine(t);
  const pager: Installation['pager'] = { isDown: false, notices: [] };
  const mocks = await startMocks(t, pager);
  const collector = await machine.start(
    'serve',
    ...['--database-url', database.url, '--public-url', 'https://ttft.example.com'],
    ...['--alert-slack', `oncall=${mocks}/oncall`, '--alert-webhook', `pager=${mocks}/pager`],
    ...['--alert-secret', SIGNING_SECRET, ...flags],
  );
  const secret: string = token ?? collector.signInLink.split('#token=')[1];
  const env = { TTFT_URL: collector.url, TTFT_TOKEN: secret };
  const withMock = (word: string): string => word.replace('MODEL_URL', `${mocks}/model`);
  return {
    url: collector.url,
    token: secret,
    database,
    pager,
    run: (command, input) => machine.run(command.map(withMock), { input, env }),
    stop: () => collector.stop('SIGTERM'),
  };
}

/** A collector on a new copy of the release's database, reached with a token that is stored there. */
export function open(t: TestContext, postgres: Database, fixture: Fixture): Promise<Installation> {
  return install(t, postgres.restore(fixture), { token: fixture.release.token });
}

/** Makes the waiting notice due, and returns it as the webhook got it. */
export function sendWaitingNotice({ database, pager }: Installation): Promise<Json> {
  database.sql("UPDATE alert_notices SET due_at = '-infinity' WHERE state = 'pending'");
  return until('the notice', () => pager.notices[0]);
}
