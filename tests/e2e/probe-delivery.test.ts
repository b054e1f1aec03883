// The probe's way into a page of another origin, and its samples' way out.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { bundleSource } from '../support/bundle';
import { measureTurn, startChatApp, tagIn } from '../support/chat-app';
import { openPage } from '../support/chromium';
import { Machine, ROOT } from '../support/collector';
import { listen } from '../support/loopback';
import { whole } from '../support/replies';

const RELEASES = join(ROOT, 'tests/released');
const RELEASED_WASM = join(ROOT, 'web/loader/released');

const released = (version: string, name: string) => readFileSync(join(RELEASES, version, name), 'utf8');

/** It would be blocked if the collector allowed neither its header nor its credentials. */
const WRAPPER = `<script>{
  const inner = fetch;
  window.fetch = (input, init) => {
    const headers = new Headers(init?.headers);
    headers.set('x-wrapper', 'yes');
    return inner(input, { ...init, headers, credentials: 'include' });
  };
}</script>`;

/** Sentry's tracing, with its headers on every request. It reports to a mock. */
async function sentry(t: TestContext): Promise<string> {
  let script = '';
  const mock = createServer((request, response) => {
    response.setHeader('access-control-allow-origin', '*');
    (request.method === 'GET' ? whole(script, 'text/javascript') : whole({}))(request, response);
  });
  const host = `127.0.0.1:${await listen(t, mock)}`;
  const contents = `import { browserTracingIntegration, init } from '@sentry/browser';
    init({
      dsn: 'http://key@${host}/1',
      integrations: [browserTracingIntegration()],
      tracesSampleRate: 1,
      tracePropagationTargets: [/./],
    });`;
  script = bundleSource(contents);
  return `<script src="http://${host}/sentry.js"></script>`;
}

test('the probe on a page of another origin', async (t) => {
  const machine = new Machine(t);
  const [collector, app] = await Promise.all([machine.start('serve'), startChatApp(t)]);
  const snippet = tagIn(await machine.ttft('site', 'add', 'shop', '--origin', app.url));
  const { page: firstPage } = await openPage(t);

  /** Measures a turn with empty caches. The wasm's request and the beacon must have `header`, if it is given. */
  async function measure(tags: string, header?: string) {
    const context = await firstPage.context().browser().newContext();
    const page = await context.newPage();
    const requests = [/\.wasm$/, /v1\/samples$/].map((url) => page.waitForRequest(url));
    app.tag = tags;
    const [stored, ...made] = await Promise.all([measureTurn(page, app.url, collector), ...requests]);
    assert.equal(stored.outcome, 'ok');
    for (const request of made) {
      assert.ok(request.url().startsWith(collector.url), request.url());
      if (header) assert.ok(request.headers()[header], `${request.url()} has no ${header}`);
    }
    await context.close();
    await collector.api('sites/shop/samples?all=true', { method: 'DELETE' });
  }

  const wrappers = [
    { name: 'a wrapper with credentials', html: WRAPPER, header: 'x-wrapper' },
    { name: 'Sentry', html: await sentry(t), header: 'sentry-trace' },
  ];

  for (const { name, html } of wrappers) {
    await t.test(`${name} before the snippet costs nothing`, () => measure(html + snippet));
    await t.test(`${name} after the snippet costs nothing`, () => measure(snippet + html));
  }

  for (const version of readdirSync(RELEASES)) {
    // As if cached: the script runs under today's address, where it looks for its wasm and for ingest.
    // Playwright's own interception would answer the preflights in the collector's place.
    const cached = `<script>${released(version, 'stub.js')}</script>
      <script data-site="shop">
        Object.defineProperty(document.currentScript, 'src', { value: '${collector.url}/ttft.js' });
        ${released(version, 'ttft.js')}
      </script>`;

    await t.test(`the cached script of ${version} measures a turn`, () => measure(cached));

    for (const { name, html, header } of wrappers) {
      await t.test(`the cached script of ${version} measures a turn through ${name}`, async () => {
        await measure(html + cached, header);
        // A wrapper that comes later may miss the wasm's request.
        await measure(cached + html);
      });
    }
  }

  await t.test('the wasm of each release is served under its hash', async () => {
    for (const name of readdirSync(RELEASED_WASM)) {
      const response = await fetch(`${collector.url}/${name}`, { headers: { 'accept-encoding': 'br' } });
      const hash = createHash('sha256').update(Buffer.from(await response.arrayBuffer()));
      assert.equal(name, `ttft-${hash.digest('hex').slice(0, 12)}.wasm`);
      assert.equal(response.headers.get('content-encoding'), 'br');
      assert.match(`${response.headers.get('cache-control')}`, /immutable/);
    }
  });
});
