// The option that starts a trace with a chat request.

import assert from 'node:assert/strict';
import { browserTest } from '../support/browser/test';
import { serveHttp } from '../support/loopback';
import { DONE, HELLO, inTurn, reply, say, whole } from '../support/replies';

const STARTED = /^00-(74746674[\da-f]{8}([\da-f]{16}))-\2-01$/;
const ASKS = '{"messages":[]}';
const JSON_TYPE = { 'content-type': 'application/json' };

const headersAt = (tab, path) =>
  tab.site.requests.filter((request) => request.path === path).map(({ headers }) => headers.traceparent);

browserTest('traceparent: a turn’s retry shares its trace, and the next turn has another', async (open) => {
  const routes = { '/api/reply': inTurn(whole({}, 'application/json', 503), reply(HELLO)) };
  const tab = await open({ attributes: 'data-traceparent', routes });
  const ask = async (body) => {
    const init = Object.freeze({ body, headers: Object.freeze({ 'x-own': '1' }) });
    await post('/api/reply', init);
    await chat(bubble(), init);
  };
  await tab.send(ask, ASKS);
  await tab.samples(1);
  await tab.send((body) => chat(bubble(), { body, headers: new Headers({ 'x-own': '1' }) }), ASKS);
  const samples = await tab.samples(2);
  const [first, retry, next] = headersAt(tab, '/api/reply').map((header) => header.match(STARTED)[1]);
  assert.deepEqual([retry, ...samples.map((it) => it.trace_id)], [first, first, next]);
  assert.notEqual(first, next);
  assert.equal(tab.site.requests.filter(({ headers }) => headers['x-own']).length, 3);
});

browserTest('traceparent: XMLHttpRequest gets it, and other requests are left alone', async (open) => {
  const tab = await open({ attributes: 'data-traceparent="true"' });
  await tab.run(async (body) => {
    await post('/api/reply', { body, headers: { Traceparent: 'the app' } });
    await post('/api/reply');
    await fetch(new Request('/api/reply', { method: 'POST', body }));
    await fetch('/api/reply', Object.create({ method: 'POST', body }));
    const xhr = new XMLHttpRequest();
    xhr.open('POST', '/api/reply');
    xhr.send(body);
    await new Promise((resolve) => xhr.addEventListener('loadend', resolve));
  }, ASKS);
  const headers = headersAt(tab, '/api/reply');
  assert.match(headers.pop(), STARTED);
  assert.deepEqual(headers, ['the app', undefined, undefined, undefined]);
  assert.equal(tab.site.requests.filter(({ body }) => body === ASKS).length, 4);
});

browserTest('traceparent: no request gains a preflight, and none has it unasked', async (open, context) => {
  const seen = [];
  const serve = (name) =>
    serveHttp(context, (request, response) => {
      const { traceparent, 'access-control-request-headers': asked } = request.resume().headers;
      seen.push(`${name} ${request.method} ${asked ?? !!traceparent}`);
      const cors = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*' };
      reply(request.method === 'POST' ? [say('Hi'), DONE] : [], cors)(request, response);
    });
  const [listed, other] = [await serve('listed'), await serve('other')];
  const tab = await open({ attributes: `data-traceparent="https://a.example, ${listed}/"` });
  await tab.run(
    async (urls, body, headers) => {
      for (const url of urls) for (const init of [{ body }, { body, headers }]) await post(url, init);
    },
    [listed, other],
    ASKS,
    JSON_TYPE,
  );
  assert.deepEqual(seen, [
    ...['listed POST false', 'listed OPTIONS content-type,traceparent', 'listed POST true'],
    ...['other POST false', 'other OPTIONS content-type', 'other POST false'],
  ]);
  for (const attributes of ['', 'data-traceparent="False"']) {
    const plain = await open({ attributes });
    await plain.run((body) => post('/api/reply', { body }).then(() => {}), ASKS);
    assert.deepEqual(headersAt(plain, '/api/reply'), [undefined]);
  }
});
