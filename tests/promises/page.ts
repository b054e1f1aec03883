// Runs a release's page in Chromium, with the probe of whichever collector is given.

import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import type { TestContext } from 'node:test';
import { openPage } from '../support/chromium';
import { until } from '../support/collector';
import { listen } from '../support/loopback';
import { DONE, delta, play, ROLE, STOP, say, whole } from '../support/replies';
import type { Fixture } from './fixture';
import type { Request } from './questions';

const SERVER_TIMING =
  'queue;dur=12, prefill;dur=30, backend;desc="eu-1", cache;desc="prefix", inflight;desc=3';
const USAGE = delta({}, { usage: { prompt_tokens: 12, completion_tokens: 3 } });
const REPLY = [ROLE, 150, say('Hello'), 60, say(' there'), 60, say('!'), STOP, USAGE, DONE];

/** Clicks each of the page's buttons, and returns the beacon of each. They go to the page's own server. */
export async function beaconsOfPage(t: TestContext, fixture: Fixture, collector: string): Promise<Request[]> {
  const html = fixture
    .text('page.html')
    .replace('STUB', () => fixture.text('stub.js'))
    .replace('COLLECTOR', collector);
  const beacons: Request[] = [];
  const app = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url === '/') return whole(html, 'text/html')(request, response);
    if (request.url === '/chat') return play(response, REPLY, { 'server-timing': SERVER_TIMING });
    if (request.url === '/jobs/whole') return whole('A whole reply', 'text/plain')(request, response);
    if (request.url !== '/beacons') return whole({ error: 'busy' }, undefined, 500)(request, response);
    const kept = ['content-type', 'user-agent'].map((name) => [name, request.headers[name]]);
    beacons.push({ request: 'POST /v1/samples', headers: Object.fromEntries(kept), body });
    return whole({ accepted: 1, duplicates: 0, rejected: [] })(request, response);
  });

  const { page } = await openPage(t, { timezoneId: 'Europe/Berlin' });
  await page.goto(`http://127.0.0.1:${await listen(t, app)}`);
  for (const [at, button] of (await page.getByRole('button').all()).entries()) {
    await button.click();
    await until(`the beacon of "${await button.textContent()}"`, () => beacons[at]);
  }
  return beacons;
}
