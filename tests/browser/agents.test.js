// Real clients and frameworks, whose model says that it will look, calls tools, and then answers.

import assert from 'node:assert/strict';
import { pipeline, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { appRoute, openApp } from '../support/browser/installed-app';
import { browserTest, engine } from '../support/browser/test';
import { serveHttp } from '../support/loopback';
import { needsPython, serveLangGraph, serveRecipe } from '../support/python/apps';
import {
  DONE,
  delta,
  HELLO,
  inTurn,
  play,
  ROLE,
  reply,
  STOP,
  say,
  sse,
  usage,
  whole,
} from '../support/replies';
import { assertBetween, assertFields } from '../support/samples';

const call = (index, name) =>
  delta({
    tool_calls: [{ index, id: `call_${index}`, type: 'function', function: { name, arguments: '{}' } }],
  });
const CALLED = sse({ choices: [{ index: 0, delta: {}, finish_reason: 'tool_calls' }] });
const LOOKS = [ROLE, 100, say('Let me look'), 30, say(' that up.'), 30, call(0, 'orders'), call(1, 'search')];
const ANSWERS = [ROLE, 200, say('Shipped'), 30, say(' yesterday.'), STOP, usage(40, 3), DONE];
const agent = async ({ body }, response) =>
  play(response, body.includes('secret result') ? ANSWERS : [...LOOKS, CALLED, usage(12, 9), DONE]);

async function assertAgentTurn(tab, expected) {
  const sample = await tab.paintedSample({ context_tokens: 12, input_tokens: 52, ...expected });
  await tab.assertPainted(sample.answer_ms);
  await tab.assertPainted(sample.final_answer_ms, 'final');
  assertBetween(sample.tool_ms, 800, sample.e2e_ms);
  assertBetween(sample.silence_ms, 800, sample.final_answer_ms - sample.ttft_ms + 0.2);
  const spans = sample.timeline.filter(({ kind }) => kind !== 'wait').map(({ kind, name }) => name ?? kind);
  assert.deepEqual(spans, ['answer', ...(expected.tool_calls > 1 ? ['orders'] : []), 'search', 'answer']);
  assert.doesNotMatch(JSON.stringify(sample), /secret|Shipped/);
  assert.equal((await tab.allSamples()).length, 1);
}

async function askAiSdk(open, toolMs) {
  const tab = await openApp(open, {
    '/v1/chat/completions': agent,
    '/api/chat': await appRoute('wrapped', (site) => [`${site.url}/v1`, toolMs]),
  });
  await tab.until(() => !!window.askAiSdk);
  await tab.send(() => askAiSdk());
  return tab;
}

browserTest('agent: the AI SDK runs two tools at once', async (open) => {
  await assertAgentTurn(await askAiSdk(open), {
    model: 'm',
    steps: 1,
    tool_calls: 2,
    slowest_tool: 'search',
  });
});

browserTest('agent: Stop during the AI SDK’s tool', async (open) => {
  const tab = await askAiSdk(open, 6000);
  await tab.paintBounds();
  await tab.run(() => sleep(600));
  await tab.click('#stop');
  const left = {
    outcome: 'stopped',
    left_during: 'tool',
    slowest_tool: 'search',
    final_answer_ms: undefined,
  };
  await tab.paintedSample({ model: 'm', ...left });
});

browserTest('agent: the openai client’s tool loop', async (open) => {
  const tab = await openApp(open, { '/v1/chat/completions': agent });
  await tab.send(() => runOpenAiTools());
  // The page ran both between two requests, so which took longer does not show.
  await assertAgentTurn(tab, { model: 'test-model', steps: 2, tool_calls: 2, slowest_tool: undefined });
});

browserTest('agent: the Anthropic client’s tool loop', async (open) => {
  const event = (type, rest) => `event: ${type}\n${sse({ type, ...rest })}`;
  const step = (input_tokens, words, stop_reason, ...more) => [
    event('message_start', {
      message: { role: 'assistant', model: 'claude', content: [], usage: { input_tokens } },
    }),
    event('content_block_start', { index: 0, content_block: { type: 'text', text: '' } }),
    100,
    event('content_block_delta', { index: 0, delta: { type: 'text_delta', text: words } }),
    event('content_block_stop', { index: 0 }),
    ...more,
    event('message_delta', { delta: { stop_reason }, usage: { output_tokens: 5 } }),
    event('message_stop'),
  ];
  const use = [
    event('content_block_start', {
      index: 1,
      content_block: { type: 'tool_use', id: 't', name: 'search', input: {} },
    }),
    event('content_block_stop', { index: 1 }),
  ];
  const steps = [
    step(12, 'Let me look that up.', 'tool_use', ...use),
    step(40, 'Shipped today.', 'end_turn'),
  ];
  const tab = await openApp(open, { '/v1/messages': inTurn(...steps.map((one) => reply(one))) });
  await tab.send(() => runAnthropicTools());
  await assertAgentTurn(tab, { model: 'claude', steps: 2, tool_calls: 1, slowest_tool: 'search' });
});

browserTest(
  'agent: a LangGraph server runs two tools at once',
  async (open, context) => {
    const model = await serveHttp(context, async (request, response) =>
      agent({ body: await text(request) }, response),
    );
    const server = await serveLangGraph(context, model);
    const tab = await openApp(open, {});
    await tab.send((url) => runLangGraph(url), server);
    // It sends both results when the last has come.
    await assertAgentTurn(tab, { model: 'm', steps: 1, tool_calls: 2, slowest_tool: undefined });
  },
  needsPython,
);

browserTest('agent: the app tells of its own tools', async (open) => {
  const tab = await open();
  await tab.send(async () => {
    const [turn, first, last] = [ttft.startTurn(), bubble(), bubble('final')];
    for (const [render, words, ms] of [
      [first, 'Let me look that up.', 900],
      [last, 'Shipped today.'],
    ]) {
      turn.token(words);
      render(words);
      await sleep(50);
      if (!ms) return turn.end();
      turn.token('search', 'call');
      await sleep(ms);
      turn.token('search', 'result');
    }
  });
  const untold = { context_tokens: undefined, input_tokens: undefined };
  await assertAgentTurn(tab, { tool_calls: 1, slowest_tool: 'search', ...untold });
});

browserTest(
  'the Python recipe labels served and failed turns alike',
  async (open, context) => {
    const refuse = whole({ error: { message: 'No' } }, undefined, 400);
    const server = await serveRecipe(context, await serveHttp(context, inTurn(reply(HELLO), refuse)));
    const relay = async ({ body }, response) => {
      const headers = { 'content-type': 'application/json' };
      const answer = await fetch(`${server}/api/chat`, { method: 'POST', headers, body });
      pipeline(
        Readable.fromWeb(answer.body),
        response.writeHead(answer.status, [...answer.headers].flat()),
        () => {},
      );
    };
    const tab = await open({ routes: { '/api/chat': relay } });
    const ask = () =>
      chat(bubble(), { url: '/api/chat', body: '{"messages":[{"role":"user","content":"Hi"}]}' });
    await tab.send(ask);
    const labels = { model: 'gpt-4o', backend: 'fra' };
    const served = await tab.paintedSample({ ...labels, input_tokens: 12, output_tokens: 3 });
    assertBetween(served.transit_ms, 0, served.wait_ms);
    await tab.send(ask);
    assertFields((await tab.samples(2))[1], { ...labels, outcome: 'error', status: '502' });
  },
  engine === 'chromium' ? needsPython : { skip: 'it does not depend on the browser' },
);
