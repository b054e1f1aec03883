// Every way in which a reply reaches a page.

import assert from 'node:assert/strict';
import { browserTest } from '../support/browser/test';
import { DONE, HANG, HELLO, reply, say, sse, whole } from '../support/replies';
import { assertBetween, assertFields } from '../support/samples';
import { until } from '../support/until';

const attributes = 'data-match="/api/reply, /api/jobs/*"';
const PLAIN = { 'content-type': 'text/plain' };

const overXhr = (method, url) => {
  const xhr = new XMLHttpRequest();
  const paragraph = add();
  xhr.onreadystatechange = () => {
    paragraph.textContent = [...xhr.responseText.matchAll(/"content":"(.*?)"/g)]
      .map((found) => found[1])
      .join('');
    if (paragraph.textContent) shown();
  };
  xhr.open(method, url);
  xhr.send('{}');
};

const overEventSource = (url) => {
  const source = new EventSource(url);
  const render = bubble();
  source.onmessage = ({ data }) => {
    if (data === '[DONE]') return source.close();
    const text = JSON.parse(data).choices[0]?.delta.content;
    if (text) render(text);
  };
};

for (const [transport, page] of [
  ['XMLHttpRequest', (url) => `() => (${overXhr})('GET', '${url}')`],
  ['EventSource', (url) => `() => (${overEventSource})('${url}')`],
  ['fetch', (url) => `() => chat(bubble(), { url: '${url}', method: 'GET', body: null })`],
]) {
  browserTest(`${transport}: a GET that a click led to`, async (open) => {
    const tab = await open({ attributes });
    await tab.send(page('/api/reply?q=Hi'));
    await tab.paintedSample({ model: 'test-model', output_tokens: 3, route: '/api/reply', steps: 1 });
    assert.equal((await tab.allSamples()).length, 1);
  });

  browserTest(`${transport}: a POST and then a separate GET are one turn`, async (open) => {
    const routes = { '/api/reply': whole({ job: 'job_4711' }), '/api/jobs/4711': reply(HELLO) };
    const tab = await open({ attributes, routes });
    await tab.send(
      `() => post().then((response) => response.json()).then(() => sleep(100)).then(${page('/api/jobs/4711')})`,
    );
    await tab.paintedSample({ route: '/api/reply', steps: 2, output_tokens: 3, streamed: true });
    assert.equal((await tab.allSamples()).length, 1);
  });
}

browserTest('XMLHttpRequest: a POST', async (open) => {
  const tab = await open({ attributes });
  await tab.send(overXhr, 'POST', '/api/reply');
  await tab.paintedSample({ prompt_bytes: 2, protocol: 'http/1.1' });
});

browserTest('a known format needs no configuration on XMLHttpRequest or EventSource', async (open) => {
  const tab = await open();
  await tab.send(overXhr, 'POST', '/api/reply');
  await tab.paintedSample({ transport: 'xhr', found_by: 'format', status: '200', output_tokens: 3 });
  await tab.send(overEventSource, '/api/reply');
  assertFields((await tab.samples(2))[1], { outcome: 'ok', transport: 'eventsource', output_tokens: 3 });
});

browserTest(
  'EventSource: named events of an unknown format, closed by the page at their end',
  async (open) => {
    const steps = [
      60,
      'event: piece\ndata: Good\n\n',
      50,
      'event: piece\ndata: day\n\nevent: bye\ndata: -\n\n',
      HANG,
    ];
    const tab = await open({ attributes, steps });
    await tab.send(() => {
      const source = new EventSource('/api/reply');
      const render = bubble();
      source.addEventListener('piece', (event) => render(event.data));
      source.addEventListener('bye', () => source.close());
    });
    await tab.paintedSample();
  },
);

browserTest('EventSource: one stream that stays open carries turn after turn', async (open) => {
  let stream;
  const routes = {
    '/api/jobs/all': reply([
      ': open\n\n',
      (response) => {
        stream = response;
      },
      HANG,
    ]),
    '/api/reply': (request, response) => {
      whole({})(request, response);
      setTimeout(() => stream.write(say('Hello') + DONE), 80);
    },
  };
  const tab = await open({ attributes, routes });
  await tab.run(() => {
    new EventSource('/api/jobs/all').onmessage = ({ data }) => data !== '[DONE]' && bubble()('Hello');
  });
  await until('the stream is open', () => stream);
  for (const turn of [1, 2]) {
    await tab.run(() => delete marks.token);
    await tab.send(() => post());
    const sample = (await tab.samples(turn)).at(-1);
    assertFields(sample, { turn, outcome: 'ok', route: '/api/reply' });
    await tab.assertPainted(sample.ttft_ms);
  }
  assert.equal((await tab.allSamples()).length, 2);
});

browserTest('plain text on a matched URL', async (open) => {
  // "4" could also begin the AI SDK's data stream.
  const tab = await open({
    attributes,
    routes: { '/api/reply': reply([50, '4', 150, ' is', 20, ' even'], PLAIN) },
  });
  await tab.send(async () => eachChunk(await post(), bubble()));
  await tab.paintedSample({ streamed: true, first_token_kind: 'answer' });
});

for (const [what, body, expected] of [
  [
    'OpenAI',
    { choices: [{ message: { content: 'Whole' } }], usage: { prompt_tokens: 9 } },
    { input_tokens: 9 },
  ],
  ['an unknown format', { id: 'Whole-1', data: { reply: 'Whole' } }, {}],
  ['plain text', 'Whole', {}],
]) {
  browserTest(`a reply that is not streamed, in ${what}`, async (open) => {
    const tab = await open({ attributes, routes: { '/api/reply': whole(body) } });
    await tab.send(async () => {
      await (await post()).text();
      bubble()('Whole');
    });
    const sample = await tab.paintedSample({ streamed: false, buffered: undefined, ...expected });
    assertBetween(sample.e2e_ms, sample.ttft_ms);
  });
}

browserTest('an unknown format on a matched URL is timed by the text that is shown', async (open) => {
  const status = sse({ type: 'status', value: 'Searching' });
  const pieces = ['Go', 'od day'].map((value) => sse({ type: 'piece', trace: 'abc', value }));
  const tab = await open({ attributes, steps: [status, 150, ...pieces] });
  await tab.send(async () => {
    const render = bubble();
    await eachEvent(await post(), ({ type, value }) =>
      type === 'status' ? add(`<p>${value}</p>`) : render(value),
    );
  });
  assertBetween((await tab.paintedSample({ model: undefined })).first_token_ms, 150);
});

for (const [format, url, type, lines, expected] of [
  [
    'JSON lines',
    '/api/reply',
    'application/x-ndjson',
    [
      '{"model":"m","response":"Yes","done":false}\n',
      '{"model":"m","done":true,"prompt_eval_duration":2500000}\n',
    ],
    { prefill_ms: 2.5 },
  ],
  [
    'a JSON array',
    '/m:streamGenerateContent',
    'application/json',
    [
      '[{"candidates":[{"content":{"parts":[{"text":"Yes"}]}}]}',
      ',{"candidates":[{"finishReason":"STOP"}],"modelVersion":"g"}]',
    ],
    { model: 'g', finish: 'stop' },
  ],
  [
    'the data stream',
    '/api/chat',
    'text/plain',
    ['0:"Yes"\n', 'd:{"usage":{"promptTokens":5}}\n'],
    { input_tokens: 5 },
  ],
]) {
  browserTest(`fetch needs no configuration for ${format}`, async (open) => {
    const tab = await open({ routes: { [url]: reply([lines[0], 150, lines[1]], { 'content-type': type }) } });
    await tab.send(async (url) => {
      const render = bubble();
      await eachChunk(
        await post(url, { body: '{"contents":[]}' }),
        (chunk) => chunk.includes('Yes') && render('Yes'),
      );
    }, url);
    await tab.paintedSample({ streamed: true, ...expected });
  });
}
