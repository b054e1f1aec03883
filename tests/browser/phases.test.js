// Where the time went.

import assert from 'node:assert/strict';
import { browserTest } from '../support/browser/test';
import { behindNginx } from '../support/proxies';
import { DONE, delta, HELLO, ROLE, repeat, reply, say, sse, usage, whole } from '../support/replies';
import { assertBetween, assertFields, assertPhasesAddUp } from '../support/samples';
import { serveFarAway } from '../support/tls';
import { until } from '../support/until';

const ROUND_TRIP = 100;
const THINKING = 120;
/** Timers in the proxy may fire a little early. */
const ONE_TRIP = ROUND_TRIP - 5;

for (const hasPreflight of [false, true]) {
  for (const isTimingAllowed of [true, false]) {
    const name = `${hasPreflight ? 'with' : 'without'} a preflight, ${isTimingAllowed ? 'with' : 'without'} Timing-Allow-Origin`;
    browserTest(`phases add up over TLS, cold and warm, ${name}`, async (open, context) => {
      const cors = {
        'access-control-allow-origin': '*',
        'access-control-allow-headers': '*',
        'access-control-max-age': '0',
      };
      const timing = isTimingAllowed
        ? {
            'timing-allow-origin': '*',
            'server-timing': 'headers;dur=40',
            'access-control-expose-headers': '*',
          }
        : {};
      const answer = reply([40, ROLE, THINKING, say('Hello'), DONE], { ...cors, ...timing });
      const sockets = new Map();
      let [turn, latestSocket] = [0];
      const handle = (request, response) => {
        latestSocket = request.socket;
        if (!sockets.has(latestSocket)) sockets.set(latestSocket, turn);
        if (request.method === 'OPTIONS') response.writeHead(204, cors).end();
        else answer(request.resume(), response);
      };
      const url = `${await serveFarAway(context, handle, ROUND_TRIP)}/api/reply`;
      const tab = await open();

      for (const index of [0, 1]) {
        turn = index;
        await tab.run(() => delete marks.token);
        const headers = hasPreflight ? { 'content-type': 'application/json' } : {};
        await tab.send((init) => chat(bubble(), init), { url, headers });
        const sample = (await tab.samples(index + 1)).at(-1);
        // WebKit may open another connection for the second turn, so the server says which it was.
        const connection = sockets.get(latestSocket) === index ? 'cold' : 'warm';
        await tab.assertPainted(sample.ttft_ms);
        assertPhasesAddUp(sample);
        const tripsBeforeWire = Number(connection === 'cold') + Number(hasPreflight);
        if (!isTimingAllowed) {
          const hidden = ['dns_ms', 'connect_ms', 'tls_ms', 'setup_ms', 'transit_ms', 'connection'];
          assert.deepEqual(
            hidden.filter((field) => field in sample),
            [],
          );
          assertBetween(sample.wait_ms, (tripsBeforeWire + 1) * ONE_TRIP + THINKING);
          continue;
        }
        assertBetween(sample.wait_ms + (sample.tls_ms ?? 0), ONE_TRIP + THINKING);
        // Firefox notes a request on a new connection a little after it has left.
        assertBetween(sample.transit_ms, connection === 'cold' ? 0 : ONE_TRIP, sample.wait_ms - 40);
        assertBetween(
          (sample.connect_ms ?? 0) + (sample.tls_ms ?? 0) + sample.setup_ms,
          tripsBeforeWire * ONE_TRIP,
        );
        // A preflight can hide the handshake, and so can a busy machine. Neither may give a wrong label.
        if (sample.connection || (connection === 'cold' && !hasPreflight)) {
          assert.equal(sample.connection, connection);
          assertBetween(sample.tls_ms ?? 0, ...(connection === 'cold' ? [ONE_TRIP] : [0, 0]));
        } else {
          assertFields(sample, { dns_ms: undefined, connect_ms: undefined, tls_ms: undefined });
        }
      }
    });
  }
}

const TRACE = '4bf92f3577b34da6a3ce929d0e0e4736';

browserTest('Server-Timing and traceparent are read', async (open) => {
  const metrics = 'queue;dur=12.5, Retrieval; desc="a, b"; dur=30, tokenize;dur=1, prefill;dur=4, cdn;dur=9';
  const labels =
    'model;desc="big \\"one\\"", backend;desc=fra, backend_release;desc=7, cache;desc=semantic, inflight;desc=3';
  const tab = await open({ routes: { '/api/reply': reply(HELLO, { 'server-timing': [metrics, labels] }) } });
  await tab.send(
    (traceparent) => chat(bubble(), { headers: { traceparent } }),
    `00-${TRACE}-00f067aa0ba902b7-01`,
  );
  await tab.paintedSample({
    ...{ queue_ms: 12.5, retrieval_ms: 30, tokenize_ms: 1, prefill_ms: 4, inflight: 3 },
    ...{ model: 'big "one"', backend: 'fra', backend_release: '7', cache: 'semantic', trace_id: TRACE },
  });
});

browserTest('timings in the stream and the app’s `ttft` object are read', async (open) => {
  const groq = sse({
    choices: [],
    x_groq: { usage: { queue_time: 0.02, prompt_time: 0.005, prompt_tokens: 7 } },
  });
  const told = delta({}, { ttft: { retrieval_ms: 8, backend: 'iad', cached_tokens: 4 } });
  const tab = await open({ steps: [say('Hello'), told, groq, DONE] });
  await tab.send();
  await tab.paintedSample({ queue_ms: 20, prefill_ms: 5, retrieval_ms: 8, backend: 'iad', cache: 'prefix' });
});

const STEADY = [ROLE, ...repeat(12, say('word '), 40), usage(1, 12), DONE];

/** A busy machine can stall the page, and the probe then rightly gives no verdict. So this asks until it does. */
async function verdict(tab) {
  return until('the probe gives a verdict', async () => {
    const count = tab.site.samples.length;
    await tab.send();
    const sample = (await tab.samples(count + 1)).at(-1);
    return 'buffered' in sample && sample;
  });
}

for (const [buffering, buffered] of [
  ['on', true],
  ['off', false],
]) {
  browserTest(
    `buffered is ${buffered} behind nginx with proxy_buffering ${buffering}`,
    async (open, context) => {
      const tab = await open({ steps: STEADY });
      await tab.go(await behindNginx(context, tab.site.url, `proxy_buffering ${buffering};`));
      const sample = await verdict(tab);
      assert.equal(sample.buffered, buffered);
      assert.equal('tokens_per_s' in sample, !buffered);
    },
  );
}

browserTest('a stalled page is not blamed on the network', async (open) => {
  const tab = await open({ steps: STEADY });
  await tab.send(() => chat(bubble(), { renderOther: ({ role }) => role && block(1500) }));
  await tab.paintedSample({ buffered: undefined, tpot_ms: undefined });
});

browserTest('a service worker that answers hides the connection', async (open) => {
  const worker = `onactivate = () => clients.claim();
    onfetch = (event) => { if (event.request.url.endsWith('/reply')) event.respondWith(fetch(event.request)); };`;
  const tab = await open({ routes: { '/worker.js': whole(worker, 'text/javascript') } });
  await tab.run(() => navigator.serviceWorker.register('/worker.js').then(() => {}));
  await tab.until(() => !!navigator.serviceWorker.controller);
  await tab.send();
  await tab.paintedSample({
    connection: undefined,
    tls_ms: undefined,
    connect_ms: undefined,
    dns_ms: undefined,
  });
  await tab.run(async () => (await navigator.serviceWorker.ready).unregister());
});

browserTest('Early Hints are not the start of the response', async (open, context) => {
  const hint = (response) => response.writeEarlyHints({ link: '</page.js>; rel=preload; as=script' });
  const tab = await open({ steps: [hint, 500, ...HELLO] });
  await tab.send();
  const { first_byte_ms } = await tab.paintedSample();
  if (tab.engine === 'firefox' && first_byte_ms === undefined)
    return context.skip('it gave no time for the first byte');
  assertBetween(first_byte_ms, 495);
});
