// The page must work exactly as it does without the probe.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { STUB, serveWasm, tag, WASM_PATH } from '../support/browser/site';
import { browserTest } from '../support/browser/test';
import { DONE, HANG, ROLE, reply, say, whole } from '../support/replies';
import { assertBetween, assertFields } from '../support/samples';
import { until } from '../support/until';

const MATCH_ALL = 'data-match="/api/*"';
const BODY = [ROLE, 30, say('Hello'), 30, DONE];
const TEXT = BODY.filter((step) => typeof step === 'string').join('');

/** Asserts that `probe(fetch)` gives the same with the probe's `fetch` as with the browser's. */
async function assertAsNative(tab, probe, ...args) {
  const outcome = (name) =>
    tab.run(`(...args) => (${probe})(${name}, ...args).catch((error) => error.name)`, ...args);
  const expected = await outcome('nativeFetch');
  assert.deepEqual(await outcome('fetch'), expected);
  return expected;
}

browserTest('a cancel reaches the network', async (open) => {
  let isClosed = false;
  const watch = (response) => void response.on('close', () => (isClosed = true));
  // Firefox closes a cancelled stream only when more arrives.
  const ticking = Array.from({ length: 100 }, () => [say('tick'), 50]).flat();
  const tab = await open({ steps: [watch, ...ticking, HANG] });
  await tab.run(async () => {
    const reader = (await post()).body.getReader();
    await reader.read();
    await reader.cancel();
  });
  await until('the server sees the cancel', () => isClosed);
});

browserTest('a page that does not read is not read for', async (open) => {
  const spy = `<script>window.pulled = 0; window.fetch = async (url, ...rest) => url !== '/api/endless' ? nativeFetch(url, ...rest)
    : new Response(new ReadableStream({ pull(stream) { stream.enqueue(new Uint8Array(1000).fill(32)); pulled += 1000; } }),
      { headers: { 'content-type': 'text/event-stream' } })</script>`;
  const tab = await open({ head: spy + tag() });
  await tab.run(async () => Object.assign(window, { kept: await post('/api/endless') }) && sleep(300));
  assertBetween(await tab.run(() => pulled), 2000, 70_000);
});

browserTest('a response keeps its url, type, redirected and headers, on clones too', async (open) => {
  const routes = { '/api/moved': (_, response) => response.writeHead(307, { location: '/api/reply' }).end() };
  const tab = await open({ routes, steps: BODY });
  const seen = await assertAsNative(tab, async (fetch) => {
    const response = await fetch('/api/moved');
    const describe = ({ url, type, redirected, status, statusText, ok, headers }) => {
      const isFrozen = Promise.resolve()
        .then(() => headers.set('a', 'b'))
        .catch((error) => error.name);
      return Promise.all([
        url,
        type,
        redirected,
        status,
        statusText,
        ok,
        headers.get('content-type'),
        isFrozen,
      ]);
    };
    const all = [response, response.clone(), response.clone().clone()];
    return [await Promise.all(all.map(describe)), Object.keys(response), response.constructor === Response];
  });
  assert.deepEqual(seen[0][2].slice(0, 3), [`${tab.site.url}/api/reply`, 'basic', true]);
});

browserTest(
  'responses that can have no body pass, and other requests get the very same object',
  async (open) => {
    const routes = Object.fromEntries(
      [204, 205, 304].map((status) => [`/api/${status}`, (_, response) => response.writeHead(status).end()]),
    );
    const spy =
      '<script>window.fetch = async (...args) => (window.last = await nativeFetch(...args))</script>';
    const tab = await open({ head: spy + tag(MATCH_ALL), routes });
    for (const path of [...Object.keys(routes), '/elsewhere']) {
      assert.equal(await tab.run(async (path) => (await fetch(path)) === last, path), true, path);
    }
  },
);

browserTest('the browser takes a watched response for its own', async (open) => {
  const tab = await open({ attributes: MATCH_ALL, routes: { '/api/module': serveWasm } });
  const name = await assertAsNative(
    tab,
    async (fetch) => `${await WebAssembly.compileStreaming(fetch('/api/module'))}`,
  );
  assert.equal(name, '[object WebAssembly.Module]');
});

for (const [what, use] of [
  ['read', 'await response.text()'],
  ['locked', 'response.body.getReader()'],
]) {
  browserTest(`a body that another wrapper has ${what} is not measured`, async (open) => {
    const wrapper = `<script>window.fetch = async (url, init) => {
      const response = await nativeFetch(url, init); if (url === '/api/reply') { ${use}; window.last = response; } return response; }</script>`;
    const tab = await open({ head: wrapper + tag(MATCH_ALL) });
    assert.equal(await tab.run(async () => (await post()) === last), true);
    assert.deepEqual(await tab.allSamples(), []);
  });
}

const READERS = {
  'text()': async (fetch) => (await fetch('/api/reply')).text(),
  'clone()': async (fetch) => {
    const response = await fetch('/api/reply');
    const [copy, original] = await Promise.all([response.clone().text(), response.text()]);
    return response.bodyUsed && copy === original && copy;
  },
  pipeThrough: async (fetch) =>
    new Response((await fetch('/api/reply')).body.pipeThrough(new TransformStream())).text(),
  'a BYOB reader': async (fetch) => {
    const reader = (await fetch('/api/reply')).body.getReader({ mode: 'byob' });
    let text = '';
    const next = () => reader.read(new Uint8Array(7));
    for (let read = await next(); !read.done; read = await next()) text += String.fromCharCode(...read.value);
    return text;
  },
};

for (const [name, read] of Object.entries(READERS)) {
  browserTest(`reading with ${name} gives the same bytes`, async (open, context) => {
    const tab = await open({ steps: BODY });
    const text = await assertAsNative(tab, read);
    if (text === 'TypeError' && name.includes('BYOB'))
      return context.skip('its own fetch has no BYOB readers');
    assert.equal(text, TEXT);
    assertFields((await tab.allSamples())[0], { model: 'test-model' });
  });
}

for (const how of ['text', 'reader']) {
  browserTest(`an abort reaches a ${how} as the same error`, async (open) => {
    const tab = await open({ steps: [ROLE, HANG] });
    const aborted = async (fetch, how) => {
      const controller = new AbortController();
      const response = await fetch('/api/reply', { signal: controller.signal });
      setTimeout(() => controller.abort(), 50);
      await (how === 'text' ? response.text() : eachChunk(response, () => {}));
    };
    assert.equal(await assertAsNative(tab, aborted, how), 'AbortError');
  });
}

browserTest('odd calls of fetch behave as they always do', async (open) => {
  const tab = await open({ attributes: MATCH_ALL, steps: BODY });
  const answers = await assertAsNative(tab, (fetch) =>
    Promise.all(
      [
        [],
        ['http://['],
        ['/api/reply', { method: 'GET', body: 'x' }],
        ['/api/reply', { headers: { 'bad name': 'x' } }],
        ['/api/reply', null],
        [new URL('/api/reply', location), { method: 'POST', body: new FormData() }],
        [new Request('/api/reply', { method: 'POST', body: 'x' })],
      ].map((args) =>
        fetch(...args).then(
          (response) => response.text(),
          (error) => error.name,
        ),
      ),
    ),
  );
  assert.deepEqual(answers.slice(1), [...Array(3).fill('TypeError'), ...Array(3).fill(TEXT)]);
});

browserTest('a second copy of the snippet changes nothing', async (open) => {
  const tab = await open({ head: (STUB + tag()).repeat(2), body: '<p id="ttft"></p>' });
  await tab.send();
  await tab.paintedSample();
  assert.equal((await tab.allSamples()).length, 1);
});

for (const [fault, setup] of Object.entries({
  'a policy that forbids wasm': {
    headers: { 'content-security-policy': "script-src 'self' 'unsafe-inline'" },
  },
  'a wasm that is missing': { routes: { [WASM_PATH]: whole('Gone', 'text/html', 404) } },
  'a wasm that never comes': { routes: { [WASM_PATH]: HANG } },
  'a collector that hangs': { routes: { '/rum/v1/samples': HANG } },
})) {
  browserTest(`the chat does not notice ${fault}`, async (open) => {
    const tab = await open({ ...setup, waitForWasm: false });
    await tab.run(() => chat().then(() => chat()));
    await tab.run(() => ttft.startTurn().end() ?? ttft.current()?.label({}));
    await sleep(300);
    assert.equal(await tab.run(() => log.textContent), 'Hello there!Hello there!');
    assert.deepEqual(tab.site.samples, []);
  });
}

browserTest('the DOM is observed only while a turn is open', async (open) => {
  const spy = `<script>window.observing = new Set();
    for (const { prototype } of [MutationObserver, ResizeObserver]) {
      const { observe, disconnect } = prototype;
      prototype.observe = function (...args) { observing.add(this); observe.apply(this, args); };
      prototype.disconnect = function () { observing.delete(this); disconnect.call(this); };
    }</script>`;
  const tab = await open({ head: spy + tag(), steps: [ROLE, say('Hello there, friend'), 100, DONE] });
  await tab.send(() => fetch('/elsewhere'));
  assert.equal(await tab.run(() => finished.then(() => observing.size)), 0);
  await tab.send(
    () =>
      void chat((text) => bubble()(text, Object.assign(marks, { waiting: observing.size }))).catch(() => {}),
  );
  await tab.sample();
  assertBetween(await tab.run(() => marks.waiting), 1);
  assert.equal(
    await tab.run(() =>
      frame()
        .then(frame)
        .then(() => sleep(50))
        .then(frame)
        .then(frame)
        .then(() => observing.size),
    ),
    0,
  );
});

browserTest('no text, cookie or address of the page leaves it, and nothing is stored', async (open) => {
  const routes = { '/api/chats/8675309/reply': reply([say('Zebra'), say(' crossing'), DONE]) };
  const tab = await open({ routes, headers: { 'set-cookie': 'session=Walrus' } });
  await tab.run(() => history.replaceState(null, '', '/?topic=Okapi'));
  await tab.send(() =>
    chat(bubble(), { url: '/api/chats/8675309/reply?q=Giraffe', body: '{"prompt":"Giraffe"}' }),
  );
  assertFields(await tab.sample(), { route: '/api/chats/:id/reply' });
  const beacons = tab.site.requests.filter(({ path }) => path === '/rum/v1/samples');
  const sent = JSON.stringify(beacons.map(({ url, headers, body }) => [url, headers, body]));
  assert.doesNotMatch(sent, /Zebra|crossing|Giraffe|Walrus|Okapi|8675309/);
  const stored = await tab.run(async () => [
    document.cookie,
    localStorage.length,
    sessionStorage.length,
    await indexedDB.databases(),
  ]);
  assert.deepEqual(stored, ['session=Walrus', 0, 0, []]);
});
