// The npm package, as an app gets it.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { createServer } from 'vite';
import { appRoute, installedApp, openApp } from '../support/browser/installed-app';
import { tag } from '../support/browser/site';
import { browserTest, engine } from '../support/browser/test';
import { serveHttp } from '../support/loopback';
import { DONE, HELLO, inTurn, ROLE, reply, STOP, say, sse, usage, whole } from '../support/replies';
import { assertBetween, assertFields } from '../support/samples';
import { until } from '../support/until';

const COMPLETIONS = { '/v1/chat/completions': reply(HELLO) };
const once = { skip: engine !== 'chromium' && 'it does not depend on the browser' };

browserTest('npm: the openai client', async (open) => {
  const tab = await openApp(open, COMPLETIONS);
  await tab.send(() => askOpenAi());
  await tab.paintedSample({ model: 'test-model', route: '/v1/chat/completions', tags: { plan: 'pro' } });
});

browserTest('npm: the openai client’s retry after a 429 is one turn', async (open) => {
  const busy = (_, response) => response.writeHead(429, { 'retry-after': '4' }).end();
  const tab = await openApp(open, { '/v1/chat/completions': inTurn(busy, reply(HELLO)) });
  await tab.send(() => askOpenAi());
  assertBetween((await tab.paintedSample({ steps: 2, status: '200' })).ttft_ms, 4000);
  assert.equal((await tab.allSamples()).length, 1);
});

browserTest('npm: the Anthropic client', async (open) => {
  const event = (type, rest) => `event: ${type}\n${sse({ type, ...rest })}`;
  const steps = [
    event('message_start', { message: { model: 'claude', content: [], usage: { input_tokens: 4 } } }),
    event('content_block_start', { index: 0, content_block: { type: 'text', text: '' } }),
    80,
    event('content_block_delta', { index: 0, delta: { type: 'text_delta', text: 'Hi' } }),
    event('message_delta', { delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 1 } }),
    event('message_stop'),
  ];
  const tab = await openApp(open, { '/v1/messages': reply(steps) });
  await tab.send(() => askAnthropic());
  await tab.paintedSample({ model: 'claude', input_tokens: 4, output_tokens: 1 });
});

for (const [route, model] of [
  ['wrapped', 'm'],
  ['byHand', 'test-model'],
]) {
  browserTest(`npm: useChat in React, with its route ${route}`, async (open) => {
    const tab = await openApp(open, {
      '/v1/chat/completions': reply([ROLE, 150, say('Hello'), 50, say(' there'), STOP, usage(12, 2), DONE]),
      '/api/chat': await appRoute(route, (site) => [`${site.url}/v1`]),
    });
    await tab.until(() => !!window.askAiSdk);
    await tab.send(() => askAiSdk());
    const told = { model, input_tokens: 12, output_tokens: 2, backend: 'fra', backend_release: 'größer' };
    const sample = await tab.paintedSample(told);
    assertBetween(sample.retrieval_ms, 28, sample.ttft_ms);
    assertBetween(sample.transit_ms, 0, sample.wait_ms);
  });
}

browserTest('npm: a wrapped route’s failures carry its labels', async (open, context) => {
  const logged = context.mock.method(console, 'error', () => {});
  for (const [baseOf, expected] of [
    [(site) => [`${site.url}/v1`], { error_kind: 'stream', model: 'm' }],
    [() => [], { error_kind: 'status', status: '500', model: undefined }],
  ]) {
    const tab = await openApp(open, {
      '/v1/chat/completions': whole({ error: { message: 'Down' } }, undefined, 503),
      '/api/chat': await appRoute('wrapped', baseOf),
    });
    await tab.until(() => !!window.askAiSdk);
    await tab.send(() => askAiSdk());
    const sample = await tab.sample();
    assertFields(sample, { outcome: 'error', backend: 'fra', ...expected });
    assertBetween(sample.retrieval_ms, 28);
  }
  assert.match(logged.mock.calls.at(-1).arguments[0].message, /a test’s/);
});

browserTest('npm: beside the script tag, a turn counts once', async (open) => {
  const tab = await openApp(open, COMPLETIONS);
  await tab.run((html) => document.head.append(document.createRange().createContextualFragment(html)), tag());
  await until('the tag loads', () => tab.site.requests.some(({ path }) => path === '/rum/ttft.js'));
  await tab.send(() => askOpenAi());
  await tab.paintedSample();
  assert.equal((await tab.allSamples()).length, 1);
});

browserTest(
  'npm: under Vite’s development server',
  async (open, context) => {
    const tab = await open({ routes: COMPLETIONS });
    const proxy = { '^/(v1|rum|page.js)': tab.site.url };
    const vite = await createServer({
      root: installedApp().folder,
      logLevel: 'silent',
      server: { port: 0, proxy },
    });
    context.after(() => vite.close());
    await tab.go((await vite.listen()).resolvedUrls.local[0]);
    await tab.run(() => loadWasm());
    await tab.send(() => askOpenAi());
    await tab.paintedSample();
  },
  once,
);

test('npm: on a server every function does nothing', once, () => {
  const script = `import * as ttft from 'ttft';
    const before = fetch;
    ttft.init({ site: 'shop', endpoint: '/v1/samples' }); ttft.label({}); ttft.startTurn().end(); ttft.stop();
    console.log(ttft.current(), fetch === before, 'ttft' in globalThis);`;
  assert.equal(installedApp().run('node', '--input-type=module', '--eval', script), 'undefined true false\n');
});

test('npm: the types fit an app and the AI SDK', once, () => {
  const options = '--noEmit --strict --skipLibCheck --module nodenext --target es2022 usage.ts';
  assert.equal(installedApp().run('tsc', ...options.split(' ')), '');
});

test('npm: a wrapped route keeps its answers, its redirects and its cancels', once, async () => {
  const { withTtft } = await import(join(installedApp().folder, 'node_modules/ttft/dist/route.js'));
  const answer = (handler) => withTtft(handler, { backend: 'fra' })();
  const moved = await answer(() => Response.redirect('https://shop.example/', 307));
  assert.deepEqual([moved.status, moved.headers.get('location')], [307, 'https://shop.example/']);
  assert.match(moved.headers.get('server-timing'), /backend;desc="fra"/);
  const traced = await withTtft(() => new Response(), { trace_id: '0af7651916cd43dd8448eb211c80319c' })();
  assert.match(traced.headers.get('server-timing'), /trace_id;desc="0af7651916cd43dd8448eb211c80319c"/);
  const redirect = Object.assign(new Error('NEXT_REDIRECT'), { digest: 'NEXT_REDIRECT' });
  await assert.rejects(
    answer(() => Promise.reject(redirect)),
    redirect,
  );
  assert.equal(await (await answer(() => new Response('data: 1\n\n'))).text(), 'data: 1\n\n');

  let reason;
  const headers = { 'x-vercel-ai-ui-message-stream': 'v1' };
  const events = new ReadableStream({
    cancel(given) {
      reason = given;
    },
  });
  await (await answer(() => new Response(events, { headers }))).body.cancel('gone');
  assert.equal(reason, 'gone');
});

test('npm: wrapped routes that run at once keep their usage apart', once, async (context) => {
  const { wrapped } = await import(join(installedApp().folder, 'route.js'));
  const body = JSON.stringify({ messages: [{ role: 'user', parts: [{ type: 'text', text: 'Hi' }] }] });
  const toldTokens = async (tokens) => {
    const model = await serveHttp(
      context,
      reply([ROLE, 100 - tokens, say('Hi'), STOP, usage(tokens, 1), DONE]),
    );
    const stream = await (await wrapped(new Request(model, { method: 'POST', body }), model)).text();
    return JSON.parse(stream.match(/(?<=^: ).*/gm).at(-1)).ttft.input_tokens;
  };
  assert.deepEqual(await Promise.all([10, 50, 90].map(toldTokens)), [10, 50, 90]);
});
