// XMLHttpRequest, EventSource and WebSocket work exactly as they do without the probe.

import assert from 'node:assert/strict';
import { converse, openChat } from '../support/browser/chat-ui';
import { tag, WASM_PATH } from '../support/browser/site';
import { ENTER } from '../support/browser/tab';
import { browserTest } from '../support/browser/test';
import { DONE, HANG, ROLE, reply, say, whole } from '../support/replies';
import { until } from '../support/until';
import { acceptWebSockets } from '../support/websockets';

const ROUTES = {
  '/api/reply': reply([ROLE, 30, say('Hello'), 30, `event: named\nid: 7\n${DONE}`]),
  '/api/json': whole({ a: 1 }),
  '/api/broken': whole('No', 'text/plain', 500),
};

/** Asserts that `use` gives the same with the probe, during a turn, as with none. */
async function assertAsNative(open, context, use) {
  const results = [];
  for (const head of ['', tag('data-match="/api/*"')]) {
    const tab = await open({ head, routes: ROUTES, waitForWasm: !!head });
    acceptWebSockets(context, tab.site.server, (socket) => {
      socket.on('message', (data, binary) =>
        `${data}` === 'bye' ? socket.close(4001, 'over') : socket.send(data, { binary }),
      );
    });
    await tab.run(() => {
      window.thrown = (action) =>
        Promise.resolve()
          .then(action)
          .then(
            () => 'nothing',
            (error) => error.name,
          );
      window.next = (target, type) =>
        new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
      window.shape = (made, { name, length, prototype } = made.constructor) => [
        name,
        length,
        made.constructor === window[name],
        Object.keys(made),
        Object.keys(prototype),
        `${made}`,
      ];
    });
    await tab.type('#message', `Hi${ENTER}`);
    results.push(await tab.run(use));
    await tab.assertNoProblems();
  }
  assert.deepEqual(results[1], results[0]);
  return results[0];
}

browserTest('XMLHttpRequest is as it was', async (open, context) => {
  const seen = await assertAsNative(open, context, async () => {
    class Mine extends XMLHttpRequest {}
    const xhr = new Mine();
    const all = [shape(new XMLHttpRequest()), xhr.open.name, xhr.send.length, await thrown(() => xhr.send())];
    for (const [url, type] of [
      ['reply', ''],
      ['json', 'json'],
      ['json', 'arraybuffer'],
      ['json', 'blob'],
      ['broken', 'text'],
    ]) {
      xhr.open('POST', `/api/${url}`);
      xhr.responseType = type;
      xhr.send(new FormData());
      await next(xhr, 'loadend');
      all.push([xhr.status, `${xhr.response}`]);
    }
    const sync = new XMLHttpRequest();
    sync.open('GET', '/api/json', false);
    sync.send();
    const misuses = [
      () => sync.open('GET', 'http://['),
      () => sync.setRequestHeader('a b', 1),
      () => sync.open.call({}, 'GET', '/'),
    ];
    return [sync.responseText, ...all, await Promise.all(misuses.map(thrown))];
  });
  assert.equal(seen[0], '{"a":1}');
});

browserTest('EventSource is as it was', async (open, context) => {
  const seen = await assertAsNative(open, context, async () => {
    class Mine extends EventSource {}
    const source = new Mine('/api/reply', { withCredentials: true });
    const messages = [];
    const removed = () => messages.push('removed');
    source.onmessage = ({ data }) => messages.push(data);
    source.addEventListener('named', removed);
    source.removeEventListener('named', removed);
    const { data, lastEventId } = await next(source, 'named');
    source.close();
    const plain = new EventSource('/api/broken');
    await next(plain, 'error');
    const states = [
      source.readyState,
      plain.readyState,
      EventSource.CLOSED,
      source instanceof Mine,
      source.withCredentials,
    ];
    return [data, lastEventId, messages, states, shape(plain), await thrown(() => EventSource('/'))];
  });
  assert.deepEqual(seen.slice(0, 2), ['[DONE]', '7']);
});

browserTest('WebSocket is as it was', async (open, context) => {
  const seen = await assertAsNative(open, context, async () => {
    class Mine extends WebSocket {}
    const socket = new Mine(`ws://${location.host}`, 'chat');
    const early = await thrown(() => socket.send('too soon'));
    await next(socket, 'open');
    const echoes = [];
    for (const binaryType of ['blob', 'arraybuffer']) {
      socket.binaryType = binaryType;
      const bytes = new Uint8Array([0, 72, 105, 0]);
      for (const message of [
        'Hi',
        7,
        null,
        bytes.subarray(1, 3),
        new DataView(bytes.buffer, 1, 2),
        new Blob(['Hi']),
        'x'.repeat(300_000),
      ]) {
        socket.send(message);
        const { data } = await next(socket, 'message');
        echoes.push([data.constructor.name, (await new Response(data).text()).slice(0, 9)]);
      }
    }
    const misuses = [
      () => socket.close(1),
      () => new WebSocket('nonsense:'),
      () => socket.send(),
      () => socket.send.call({}, ''),
    ];
    const errors = await Promise.all(misuses.map(thrown));
    socket.send('bye');
    const { code, reason } = await next(socket, 'close');
    return [
      code,
      reason,
      early,
      echoes,
      errors,
      socket.protocol,
      WebSocket.OPEN,
      shape(new WebSocket(socket.url)),
    ];
  });
  assert.deepEqual(seen.slice(0, 3), [4001, 'over', 'InvalidStateError']);
});

for (const [transport, start] of Object.entries({
  XMLHttpRequest: () => {
    const xhr = new XMLHttpRequest();
    xhr.onprogress = () => xhr.abort();
    xhr.open('POST', '/api/reply');
    xhr.send();
  },
  EventSource: () => {
    new EventSource('/api/reply').onmessage = ({ target }) => target.close();
  },
})) {
  browserTest(`a cancel reaches the network: ${transport}`, async (open) => {
    let isClosed = false;
    const watch = (response) => void response.on('close', () => (isClosed = true));
    const tab = await open({
      steps: [watch, ...Array.from({ length: 100 }, () => [say('tick'), 50]).flat(), HANG],
    });
    await tab.send(start);
    await until('the server sees the cancel', () => isClosed);
  });
}

for (const transport of ['fetch', 'xhr', 'eventsource', 'websocket']) {
  browserTest(`neither message nor reply leaves the page: ${transport}`, async (open, context) => {
    const tab = await openChat(open, context, transport);
    await converse(tab);
    assert.equal((await tab.allSamples()).length, 1);
    const own = tab.site.requests.filter(({ path }) => path.startsWith('/rum/'));
    assert.doesNotMatch(
      JSON.stringify(own.map(({ url, headers, body }) => [url, headers, body])),
      /tides|gravity|moon/i,
    );
  });

  browserTest(`a core that traps does not reach the chat: ${transport}`, async (open, context) => {
    const trap = `<script>warnings = []; console.warn = (...parts) => warnings.push(parts.join(' '));
      const load = WebAssembly.instantiate;
      WebAssembly.instantiate = async (...args) => {
        const { exports } = (await load(...args)).instance;
        const tell = (...facts) => { if (marks.token) throw new WebAssembly.RuntimeError('trap'); exports.tell(...facts); };
        return { instance: { exports: { ...exports, tell } } };
      }</script>`;
    const tab = await openChat(open, context, transport, { head: trap + tag() });
    await converse(tab);
    assert.deepEqual(await tab.run(() => warnings), ['ttft is not measuring: RuntimeError: trap']);
  });
}

browserTest('the probe’s own requests pass by a wrapper that the page adds', async (open) => {
  const wrapper = `<script>const inner = fetch; window.wrapped = [];
    fetch = (url, init) => wrapped.push(String(url)) && inner(url, { ...init, headers: { authorization: 'Walrus' } })</script>`;
  const tab = await open({ head: tag() + wrapper });
  await tab.send();
  await tab.paintedSample();
  assert.deepEqual(await tab.run(() => wrapped), ['/api/reply']);
  assert.ok(tab.site.requests.some(({ path }) => path === WASM_PATH));
});
