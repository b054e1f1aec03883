// The global `ttft` and the tag's attributes.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server } from 'socket.io';
import { STUB, serveScript, tag, WASM_PATH } from '../support/browser/site';
import { browserTest } from '../support/browser/test';
import { DONE, gate, reply, say, whole } from '../support/replies';
import { assertBetween, assertFields } from '../support/samples';
import { acceptWebSockets } from '../support/websockets';

browserTest('startTurn() measures a WebSocket', async (open, context) => {
  const tab = await open();
  acceptWebSockets(context, tab.site.server, async (socket) => {
    await sleep(80);
    socket.send(JSON.stringify({ model: 'm', choices: [{ delta: { content: 'Hello' } }] }));
    socket.send(Buffer.from(JSON.stringify({ choices: [], usage: { completion_tokens: 1 } })));
    socket.close();
  });
  await tab.send(() => {
    const turn = ttft.startTurn({ route: 'socket', plan: 'pro' });
    const socket = Object.assign(new WebSocket(`ws://${location.host}`), { binaryType: 'arraybuffer' });
    socket.onmessage = ({ data }) => {
      turn.feed(data);
      if (typeof data === 'string') bubble()('Hello');
    };
    socket.onclose = () => turn.end();
  });
  await tab.paintedSample({ model: 'm', output_tokens: 1, route: 'socket', tags: { plan: 'pro' }, steps: 1 });
});

browserTest('the recipe for socket.io', async (open) => {
  const docs = readFileSync(new URL('../../docs/probe.md', import.meta.url), 'utf8');
  const recipe = docs.match(/### socket\.io\s+```js(.*?)```/s)[1];
  const tab = await open();
  new Server(tab.site.server).on('connection', (socket) =>
    socket.on('message', async () => {
      await sleep(80);
      socket.emit('token', 'Hello');
      socket.emit('done');
    }),
  );
  await tab.run(async (recipe) => {
    const { io } = await import('/socket.io/socket.io.esm.min.js');
    window.ask = Function('socket', 'render', `${recipe}; return send`)(io(), bubble());
  }, recipe);
  await tab.send(() => ask('Hi'));
  await tab.paintedSample({ route: 'chat', steps: 1, found_by: 'app' });
});

browserTest('tokens that are decoded in batches keep their own times and bytes', async (open) => {
  const tab = await open();
  const longestGap = await tab.run(async () => {
    const turn = ttft.startTurn();
    const buffer = new Uint8Array(200);
    // One buffer for all, as a page may reuse its own.
    const feed = (event) => {
      const { written } = new TextEncoder().encodeInto(`data: ${JSON.stringify(event)}\n\n`, buffer);
      turn.feed(buffer.subarray(0, written));
    };
    const token = () => feed({ choices: [{ delta: { content: 'Hello' } }] });
    token();
    bubble()('Hello');
    await frame().then(frame);
    for (let count = 0; count < 150; count++) token();
    const before = performance.now();
    await sleep(700);
    const gap = performance.now() - before;
    token();
    feed({ choices: [], usage: { completion_tokens: 152 } });
    token();
    turn.feed(`:${' '.repeat(5_000_000)}\n`);
    turn.end();
    return gap;
  });
  const sample = await tab.sample();
  assertFields(sample, { outcome: 'ok', output_tokens: 152 });
  assertBetween(sample.stall_ms, longestGap - 2, sample.e2e_ms);
});

browserTest('token(), feedback() and rendered() measure what the probe cannot see', async (open) => {
  const tab = await open();
  await tab.send(async () => {
    const turn = ttft.startTurn();
    turn.feedback();
    shown('feedback');
    await sleep(100);
    turn.token('Hmm', 'reasoning');
    turn.token('Hello');
    await sleep(100);
    turn.rendered();
    shown();
    turn.label({ output_tokens: 2 });
    turn.end();
  });
  const sample = await tab.paintedSample({ first_token_kind: 'answer', output_tokens: 2 });
  await tab.assertPainted(sample.feedback_ms, 'feedback');
});

browserTest('fail() and abort() give their outcomes', async (open) => {
  const tab = await open();
  await tab.run(() => {
    ttft.startTurn().fail();
    ttft.startTurn().abort();
  });
  const samples = (await tab.samples(2)).toSorted((a, b) => a.turn - b.turn);
  assert.deepEqual(
    samples.map((sample) => sample.outcome),
    ['error', 'abandoned'],
  );
});

for (const order of ['before', 'after']) {
  browserTest(`startTurn() ${order} a watched request adopts it`, async (open) => {
    const tab = await open();
    await tab.send(async (order) => {
      let turn = order === 'before' && ttft.startTurn({ feature: 'search' });
      const response = await post();
      turn ||= ttft.startTurn({ feature: 'search' });
      const render = bubble();
      await eachChunk(response, (chunk) => {
        turn.feed(chunk);
        if (chunk.includes('Hello')) render('Hello');
      });
      turn.end();
    }, order);
    await tab.paintedSample({
      route: '/api/reply',
      output_tokens: 3,
      steps: 1,
      turn: 1,
      tags: { feature: 'search' },
    });
    assert.equal((await tab.allSamples()).length, 1);
  });
}

browserTest('label() holds for later turns, and current() for the open one', async (open) => {
  const tab = await open();
  await tab.run(() => ttft.label({ backend: 'fra', tags: { plan: 'free', model: 7 }, gone: 'soon' }));
  await tab.run(() => ttft.label({ gone: null }));
  assert.equal(await tab.run(() => typeof ttft.current()), 'undefined');
  await tab.send(() => {
    const render = bubble();
    return chat((text) => render(text, ttft.current().label({ model: 'mine', plan: 'pro' })));
  });
  assertFields(await tab.sample(), { backend: 'fra', model: 'mine', tags: { model: '7', plan: 'pro' } });
  await tab.send();
  assertFields((await tab.samples(2))[1], { model: 'test-model', tags: { model: '7', plan: 'free' } });
});

browserTest('labels are kept within the limits, and nonsense throws nothing', async (open) => {
  const tab = await open();
  await tab.run(() => {
    ttft.label({
      release: `"\\\0\n\u0085${'é'.repeat(150)}`,
      cache: 'maybe',
      inflight: -1,
      'no spaces': 'x',
    });
    ttft.label(Object.fromEntries([...'abcdefghijklmnopqr'].map((name) => [name, '<b>'])));
    for (const nonsense of [undefined, null, 7, Symbol(), { a: Symbol() }, { tags: null }])
      ttft.label(nonsense);
    const turn = ttft.startTurn(7);
    for (const nonsense of [undefined, null, {}, Symbol()])
      for (const name of ['feed', 'label']) turn[name](nonsense);
    turn.end();
    turn.token('late');
  });
  const tags = Object.fromEntries([...'abcdefghijklmnop'].map((name) => [name, '<b>']));
  const expected = {
    release: `"\\${'é'.repeat(97)}`,
    cache: undefined,
    inflight: undefined,
    first_token_ms: undefined,
  };
  assertFields(await tab.sample(), { ...expected, tags });
});

browserTest('the stub serves a client that kept `fetch` before the probe loaded', async (open) => {
  const script = gate();
  const early = '<script>window.kept = fetch; ttft.label({ early: 1 }); ttft.startTurn().end()</script>';
  const routes = { '/rum/ttft.js': (...args) => script().then(() => serveScript(...args)) };
  const tab = await open({ head: STUB + early, routes, waitForWasm: false });
  await tab.run(() => {
    const script = Object.assign(document.createElement('script'), { src: '/rum/ttft.js' });
    script.dataset.site = 'shop';
    document.head.append(script);
  });
  assert.equal(await tab.run(async () => (await kept('/elsewhere')).status), 200);
  script.open();
  await tab.until(() => ttft.f !== undefined);
  await tab.run(() => loadWasm());
  await tab.send(() => {
    window.fetch = kept;
    return chat();
  });
  await tab.paintedSample({ turn: 1, tags: { early: '1' } });
});

const fetchedWasm = (tab) => tab.site.requests.some((request) => request.path === WASM_PATH);

for (const [lot, isMeasured] of [
  [0.2, true],
  [0.3, false],
]) {
  browserTest(
    `data-sample-rate 0.25 ${isMeasured ? 'measures' : 'spares'} a page that draws ${lot}`,
    async (open) => {
      const head = `<script>Math.random = () => ${lot}</script>${tag('data-sample-rate="0.25"')}`;
      const tab = await open({ head, waitForWasm: isMeasured });
      await tab.send();
      await tab.run(() => finished);
      assert.equal(fetchedWasm(tab), isMeasured);
      assert.deepEqual(
        (await tab.allSamples()).map((sample) => sample.sample_rate),
        isMeasured ? [0.25] : [],
      );
    },
  );
}

browserTest('nothing is measured before init() or after stop()', async (open) => {
  const held = gate();
  const routes = { '/api/held': reply([say('Held'), held, DONE]) };
  const tab = await open({ head: '<script src="/rum/ttft.js"></script>', routes, waitForWasm: false });
  await tab.run(() => chat());
  assert.equal(fetchedWasm(tab), false);

  await tab.run(() => ttft.init({ site: 'shop' }) ?? loadWasm());
  await tab.run(() => chat());
  await tab.sample();

  await tab.send(() => chat(bubble('held'), { url: '/api/held' }));
  await tab.until(() => marks.held);
  await tab.run(() => ttft.stop());
  held.open();
  await tab.run(() => finished.then(() => chat()));

  await tab.run(() => ttft.init({ site: 'shop', release: 'again' }) ?? chat());
  await tab.samples(2);
  assert.deepEqual(
    (await tab.allSamples()).map((sample) => sample.release),
    [undefined, 'again'],
  );
});

browserTest('stop() on the stub keeps the probe from starting', async (open) => {
  const tab = await open({ head: `${STUB}<script>ttft.stop()</script>${tag()}`, waitForWasm: false });
  await tab.run(() => chat());
  assert.equal(fetchedWasm(tab), false);
});

const WARNING_SPY =
  '<script>warnings = []; console.warn = (...parts) => warnings.push(parts.join(" "))</script>';

browserTest('a wrong option is explained in the console', async (open) => {
  const tab = await open({ head: WARNING_SPY + tag('data-sample-rate="50%"'), waitForWasm: false });
  await tab.run(() => ttft.init({ sampleRate: 1, target: '##' }));
  const warnings = await tab.run(() => warnings);
  assert.match(warnings[0], /ttft.*sample rate must be from 0.001 to 1/);
  assert.match(warnings[1], /ttft.*SyntaxError/);
});

for (const [fault, head, setup, cause] of [
  ['a wasm that is missing', tag(), { routes: { [WASM_PATH]: whole('Gone', 'text/html', 404) } }, /404/],
  [
    'a policy that forbids wasm',
    tag(),
    { headers: { 'content-security-policy': "script-src 'self' 'unsafe-inline'" } },
    /Error/,
  ],
  ['a browser without wasm', `<script>delete window.WebAssembly</script>${tag()}`, {}, /lacks WebAssembly/],
  ['a tag that is a module', tag('type="module"'), {}, /classic script/],
]) {
  browserTest(`the probe says once that it cannot start: ${fault}`, async (open) => {
    const tab = await open({ head: WARNING_SPY + head, waitForWasm: false, ...setup });
    await tab.run(() => chat());
    await tab.until(() => warnings.length);
    await tab.run(() => ttft.init() ?? chat());
    const warnings = await tab.run(() => warnings);
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], cause);
  });
}
