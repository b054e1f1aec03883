// The plain case: one tag, one fetch, one reply.

import assert from 'node:assert/strict';
import { serveWasm, WASM_PATH } from '../support/browser/site';
import { browserTest } from '../support/browser/test';
import { DONE, gate, ROLE, repeat, reply, say, usage } from '../support/replies';
import { assertBetween, assertFields } from '../support/samples';

browserTest('a chat gives one complete sample, in the page and at the collector', async (open) => {
  const words = ['Hello', ' there', ' my', ' good', ' friend'].flatMap((word) => [say(word), 40]);
  const tab = await open({
    attributes: 'data-release="1.2"',
    steps: [ROLE, 150, ...words, usage(12, 5), DONE],
  });
  await tab.run(() =>
    addEventListener('ttft:sample', (event) => Object.assign(marks, { detail: event.detail })),
  );
  await tab.send(() => chat(bubble(), { body: '{"q":"Grüße"}' }));

  const sample = await tab.paintedSample({
    first_token_kind: 'answer',
    model: 'test-model',
    route: '/api/reply',
    release: '1.2',
    protocol: 'http/1.1',
    timezone: await tab.run(() => Intl.DateTimeFormat().resolvedOptions().timeZone),
    input_tokens: 12,
    output_tokens: 5,
    prompt_bytes: 15,
    turn: 1,
    steps: 1,
    sample_rate: 1,
    transport: 'fetch',
    found_by: 'format',
    status: '200',
    error_kind: undefined,
    hidden: false,
    streamed: true,
    reasoning_tokens: undefined,
    feedback_ms: undefined,
  });
  assertBetween(sample.first_token_ms, 150, sample.ttft_ms);
  assertBetween(sample.first_byte_ms, sample.app_ms, sample.first_token_ms);
  assertBetween(sample.e2e_ms, 350, sample.age_ms + 1);
  assertFields(sample, { answer_ms: sample.ttft_ms, first_answer_ms: sample.first_token_ms });
  assertBetween(sample.itl_ms, 0, sample.stall_ms);
  assertBetween(sample.tpot_ms * sample.tokens_per_s, 980, 1020);
  assert.match(sample.id, /^[0-9a-f]{32}$/);
  const { detail } = await tab.run(() => marks);
  assert.deepEqual({ ...detail, age_ms: 0 }, { ...sample, age_ms: 0 });
  assert.equal((await tab.allSamples()).length, 1);
});

browserTest('the first message is timed while the wasm is still downloading', async (open) => {
  const download = gate();
  const routes = { [WASM_PATH]: (...args) => download().then(() => serveWasm(...args)) };
  const tab = await open({ routes, waitForWasm: false });
  await tab.send();
  await tab.run(() => finished.then(() => sleep(300)));
  download.open();
  const sample = await tab.paintedSample({ output_tokens: 3, protocol: 'http/1.1' });
  assertBetween(sample.age_ms, sample.e2e_ms + 290);
});

browserTest('a busy page that overflows the wait for the wasm keeps its release and labels', async (open) => {
  const download = gate();
  const routes = {
    [WASM_PATH]: (...args) => download().then(() => serveWasm(...args)),
    '/feed': reply(repeat(60, `:${'x'.repeat(100_000)}\n`)),
  };
  const tab = await open({ attributes: 'data-release="1.2"', routes, waitForWasm: false });
  await tab.run(
    () => ttft.label({ plan: 'pro' }) ?? post('/feed').then((response) => eachChunk(response, () => {})),
  );
  await tab.send();
  await tab.run(() => finished);
  download.open();
  await tab.paintedSample({ release: '1.2', tags: { plan: 'pro' } });
});
