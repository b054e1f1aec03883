// Chats in no known format, with no configuration.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { converse, openChat, START, WORDS } from '../support/browser/chat-ui';
import { serveWasm, tag, WASM_PATH } from '../support/browser/site';
import { ENTER } from '../support/browser/tab';
import { browserTest } from '../support/browser/test';
import { gate } from '../support/replies';
import { assertBetween, assertFields, assertPhasesAddUp } from '../support/samples';

/** Has the one turn so far end, and asserts that it gave one sample with the right paint. */
async function assertMeasured(tab, expected) {
  await tab.run(() => dispatchEvent(new PageTransitionEvent('pagehide')));
  const sample = await tab.sample();
  assertFields(sample, { outcome: 'ok', first_token_kind: 'answer', ...expected });
  await tab.assertPainted(sample.ttft_ms);
  assert.equal((await tab.allSamples()).length, 1);
  return sample;
}

for (const [how, transport = how] of [
  ['fetch'],
  ['xhr'],
  ['eventsource'],
  ['websocket'],
  ['blobs', 'websocket'],
]) {
  browserTest(`any format: ${how}`, async (open, context) => {
    const tab = await openChat(open, context, how);
    await converse(tab);
    const sample = await assertMeasured(tab, { transport, found_by: 'text' });
    assertPhasesAddUp(sample);
    assertBetween(sample.first_token_ms, START - 5, sample.ttft_ms);
  });
}

browserTest('any format: a socket that was opened before the tag loaded', async (open, context) => {
  const tab = await openChat(open, context, 'websocket', { head: '', waitForWasm: false });
  await tab.run((html) => document.head.append(document.createRange().createContextualFragment(html)), tag());
  await tab.until(() => window.ttft);
  await converse(tab);
  await tab.run(() => wasmLoaded);
  await assertMeasured(tab, { transport: 'websocket', found_by: 'text' });
});

browserTest('any format: the page alone, when a worker gets the reply', async (open, context) => {
  const tab = await openChat(open, context, 'worker');
  await converse(tab);
  await assertMeasured(tab, { transport: undefined, found_by: 'page', wait_ms: undefined });
});

browserTest('data-page-alone="false" turns that off', async (open, context) => {
  const tab = await openChat(open, context, 'worker', { attributes: 'data-page-alone="false"' });
  await converse(tab);
  assert.deepEqual(await tab.allSamples(), []);
});

browserTest('any format: the first turn is right though the wasm comes after it', async (open, context) => {
  const download = gate();
  const routes = { [WASM_PATH]: (...args) => download().then(() => serveWasm(...args)) };
  const tab = await openChat(open, context, 'websocket', { routes, waitForWasm: false });
  await converse(tab);
  download.open();
  await tab.run(() => wasmLoaded);
  await assertMeasured(tab, { found_by: 'text' });
});

browserTest(
  'any format: a suggestion is a turn, on a page whose field was never used',
  async (open, context) => {
    const tab = await openChat(open, context, 'websocket', { waitForWasm: false });
    await tab.click('#send');
    await tab.until(`() => log.textContent.endsWith('${WORDS.at(-1)}')`);
    await tab.run(() => wasmLoaded.then(() => sleep(700)));
    await assertMeasured(tab, { transport: 'websocket' });
  },
);

browserTest(
  'any format: a failure and a single word count beside replies that grow',
  async (open, context) => {
    const tab = await openChat(open, context, 'fetch', { replies: [500, WORDS, ['Lisbon']] });
    await converse(tab, ['Sorry about that']);
    await converse(tab);
    await converse(tab, ['Lisbon']);
    await tab.assertPainted((await tab.samples(3))[2].ttft_ms);
    assert.deepEqual(
      (await tab.allSamples()).map((sample) => [sample.outcome, sample.status, 'ttft_ms' in sample]),
      [
        ['error', '500', false],
        ['ok', '200', true],
        ['ok', '200', true],
      ],
    );
  },
);

browserTest('any format: one text that holds the whole transcript', async (open, context) => {
  const tab = await openChat(open, context, 'websocket', { body: '<pre>You: Hi\nBot: Hello there\n</pre>' });
  await tab.run(() =>
    onSend(() => {
      const transcript = document.querySelector('pre');
      transcript.textContent += `You: ${message.value}\nBot: `;
      socket.onmessage = ({ data }) => {
        transcript.textContent += JSON.parse(data).piece;
        shown();
      };
      socket.send(message.value);
      message.value = '';
    }),
  );
  await tab.type('#message', `Why tides?${ENTER}`);
  await tab.until(`() => document.querySelector('pre').textContent.endsWith('${WORDS.at(-1)}')`);
  await sleep(700);
  await assertMeasured(tab, { found_by: 'text' });
});

browserTest(
  'any format: among more style sheets and hidden text than the probe keeps',
  async (open, context) => {
    const tab = await openChat(open, context, 'worker');
    await tab.run(() => {
      const noise = '<style>p { margin: 1px }</style>'.repeat(500) + '<i hidden>Unseen</i>'.repeat(150);
      const box = add('<div></div>', document.body);
      new MutationObserver(() => box.insertAdjacentHTML('beforeend', noise)).observe(log, {
        childList: true,
      });
    });
    await converse(tab);
    await assertMeasured(tab, { found_by: 'page' });
  },
);

browserTest('any format: an editor that shows a placeholder when it is empty', async (open, context) => {
  const tab = await openChat(open, context, 'worker', { body: '<div id="editor" contenteditable></div>' });
  await tab.run(() => {
    editor.onkeydown = (event) => {
      if (event.key !== 'Enter') return;
      event.preventDefault();
      marks.enter = event.timeStamp;
      message.value = editor.textContent;
      editor.innerHTML = '<span contenteditable="false">Type here</span>';
      send.click();
    };
  });
  await converse(tab, WORDS, '#editor');
  await assertMeasured(tab, { found_by: 'page' });
});
