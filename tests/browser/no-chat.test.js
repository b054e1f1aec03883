// Pages that are no chat give no sample, and cost next to nothing.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { converse, openChat } from '../support/browser/chat-ui';
import { tag, WASM_PATH } from '../support/browser/site';
import { ENTER } from '../support/browser/tab';
import { browserTest } from '../support/browser/test';
import { repeat, reply, sse, whole } from '../support/replies';

const fetchedWasm = (tab) => tab.site.requests.some(({ path }) => path === WASM_PATH);
const ROUTES = {
  '/search': whole({ hits: ['Tide tables for Lisbon', 'Spring and neap tides'] }),
  '/comments': whole({ hits: ['Thank you for your comment'] }),
  '/broken': whole({ hits: ['That did not work'] }, 'application/json', 500),
};

for (const [what, url, empties] of [
  ['a search box', '/search', false],
  ['a comment form', '/comments', true],
  ['a comment form that fails', '/broken', true],
]) {
  browserTest(`no turn: ${what}`, async (open) => {
    const tab = await open({ routes: ROUTES });
    await tab.run(
      (url, empties) =>
        onSend(async () => {
          const text = message.value;
          add().append(text);
          if (empties) message.value = '';
          const { hits } = await (await post(url, { body: JSON.stringify({ message: text }) })).json();
          for (const hit of hits) await sleep(100).then(() => add().append(hit));
        }),
      url,
      empties,
    );
    for (const _ of [1, 2]) {
      await tab.type('#message', `tides${ENTER}`);
      await tab.run(() => finished.then(() => sleep(200)));
    }
    assert.deepEqual(await tab.allSamples(), []);
  });
}

browserTest('no turn: a chat between people', async (open, context) => {
  const replies = [['Yes, at eight by the harbour'], ['See you there']];
  const tab = await openChat(open, context, 'websocket', { replies });
  for (const reply of replies) await converse(tab, reply);
  assert.deepEqual(await tab.allSamples(), []);
});

browserTest('no turn: a live poll', async (open) => {
  const tally = sse({ choices: [{ index: 0, text: 'Yes', votes: 3 }] });
  const tab = await open({ routes: { '/poll': reply(repeat(5, tally, 50)) } });
  await tab.send(async () => {
    const result = add();
    let votes = 7;
    await eachEvent(await post('/poll'), ({ choices }) =>
      result.replaceChildren(`${choices[0].text} ${votes++}`),
    );
  });
  await tab.run(() => finished);
  assert.deepEqual(await tab.allSamples(), []);
});

browserTest('no turn: a login form, whose password is never read, even when revealed', async (open) => {
  const body = '<form><input id="user"><input id="secret" type="password"><button>Sign in</button></form>';
  const tab = await open({ body, routes: ROUTES, waitForWasm: false });
  await tab.run(() => {
    marks.reads = 0;
    const { get, set } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
    Object.defineProperty(secret, 'value', {
      set,
      get() {
        marks.reads += /ttft\.js/.test(new Error().stack);
        return get.call(secret);
      },
    });
    secret.form.onsubmit = () => post('/broken');
  });
  await tab.type('#user', 'ann');
  await tab.type('#secret', `Walrus${ENTER}`);
  await tab.run(() => secret.setAttribute('type', 'text'));
  await tab.type('#secret', ENTER);
  await sleep(200);
  assert.equal(await tab.run(() => marks.reads), 0);
  assert.equal(fetchedWasm(tab), false);
  assert.deepEqual(await tab.allSamples(), []);
});

browserTest('the wasm waits until someone turns to a text field', async (open) => {
  const tab = await open({ routes: ROUTES, waitForWasm: false });
  await tab.send(() => post('/comments').then(() => fetch('/search')));
  await tab.run(() => finished.then(() => sleep(300)));
  assert.equal(fetchedWasm(tab), false);
  await tab.click('#message');
  await tab.run(() => wasmLoaded);
});

browserTest('watching stops soon when no turn follows, and leaves no timer', async (open) => {
  const spy = `<script>window.running = new Set();
    for (const { prototype } of [MutationObserver, ResizeObserver]) {
      const { observe, disconnect } = prototype;
      prototype.observe = function (...args) { running.add(this); observe.apply(this, args); };
      prototype.disconnect = function () { running.delete(this); disconnect.call(this); };
    }
    const [start, stop] = [setInterval, clearInterval];
    setInterval = (...args) => { const timer = start(...args); running.add(timer); return timer; };
    clearInterval = (timer) => { running.delete(timer); stop(timer); };</script>`;
  const tab = await open({ head: spy + tag() });
  assert.equal(await tab.run(() => running.size), 0);
  await tab.type('#message', `tides${ENTER}`);
  assert.ok(await tab.run(() => running.size));
  await tab.until(() => running.size === 0);
  assert.ok((await tab.run(() => performance.now())) < 20_000);
});
