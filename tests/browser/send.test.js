// When a turn's clock starts, and which requests belong to it.

import assert from 'node:assert/strict';
import { ENTER } from '../support/browser/tab';
import { browserTest } from '../support/browser/test';
import { callTool, DONE, gate, HELLO, inTurn, ROLE, reply, say, usage, whole } from '../support/replies';
import { assertBetween, assertFields } from '../support/samples';

browserTest('the clock starts at the Enter key, and the app’s own delay counts', async (open) => {
  const tab = await open();
  await tab.run(() =>
    onSend(() => {
      block(120);
      return chat();
    }),
  );
  await tab.type('#message', `Hi${ENTER}`);
  assertBetween((await tab.paintedSample()).app_ms, 119);
});

browserTest('a slow request that prepares the turn keeps it tied to the click', async (open) => {
  const tab = await open({
    routes: { '/api/conversation': reply([2300, '{}'], { 'content-type': 'application/json' }) },
  });
  await tab.send(() => post('/api/conversation').then(() => chat()));
  assertBetween((await tab.paintedSample({ steps: 1 })).app_ms, 2300);
});

browserTest('a request that follows the reply has its own clock and number', async (open) => {
  const tab = await open({ routes: { '/api/title': reply([say('Greetings'), DONE]) } });
  await tab.send(() => chat().then(() => chat(bubble('title'), { url: '/api/title' })));
  const samples = await tab.samples(2);
  const [first, second] = samples.toSorted((a, b) => a.turn - b.turn);
  assertFields(second, { turn: 2, route: '/api/title', app_ms: 0, page: first.page });
  await tab.assertPainted(first.ttft_ms);
});

browserTest('an agent’s turn counts from the first send, over all its steps', async (open) => {
  const toolStep = reply([ROLE, callTool('search'), usage(10, 4), DONE]);
  const tab = await open({ routes: { '/api/reply': inTurn(toolStep, toolStep, reply(HELLO)) } });
  await tab.send(async () => {
    for (let step = 0; step < 3; step++) await chat().then(() => sleep(150));
  });
  const sample = await tab.paintedSample({
    steps: 3,
    input_tokens: 32,
    output_tokens: 11,
    tpot_ms: undefined,
  });
  assertBetween(sample.wait_ms, 300);
  assert.equal((await tab.allSamples()).length, 1);
});

browserTest('a client’s retry is a step of the same turn', async (open) => {
  const tab = await open({
    routes: { '/api/reply': inTurn(whole({}, 'application/json', 503), reply(HELLO)) },
  });
  await tab.send(async () => {
    const body = '{"stream":true}';
    await post(undefined, { body });
    await sleep(200);
    await chat(bubble(), { body });
  });
  await tab.paintedSample({ steps: 2 });
  assert.equal((await tab.allSamples()).length, 1);
});

browserTest('two turns at once do not mix, though both begin with the same word', async (open) => {
  const [secondBegins, bothEnd] = [gate(), gate()];
  const routes = {
    '/api/a': reply([say('I'), secondBegins, 60, say(' agree'), bothEnd, usage(1, 2), DONE]),
    '/api/b': reply([secondBegins, say('I'), bothEnd, say(' agree too'), usage(7, 8), DONE]),
  };
  const tab = await open({ routes });
  await tab.send(() => {
    const column = (name, lag) => {
      const box = add('<div></div>');
      let answer = '';
      return async (text) => {
        await sleep(lag);
        answer += text;
        box.innerHTML = `<p>${answer}</p>`;
        shown(name);
      };
    };
    chat(column('a', 0), { url: '/api/a' });
    chat(column('b', 300), { url: '/api/b' });
  });
  await tab.until(() => marks.a?.before);
  secondBegins.open();
  await tab.until(() => marks.b?.before);
  bothEnd.open();
  const [a, b] = (await tab.samples(2)).toSorted((one, other) => one.route.localeCompare(other.route));
  assertFields(a, { input_tokens: 1, steps: 1 });
  assertFields(b, { input_tokens: 7, steps: 1 });
  await tab.assertPainted(a.ttft_ms, 'a');
  await tab.assertPainted(b.ttft_ms, 'b');
});

browserTest('streams that are no chat give no sample', async (open) => {
  const routes = {
    '/prices': reply(['data: {"price":"12"}\n\n']),
    '/save': whole({}, 'application/json', 500),
  };
  const tab = await open({ routes });
  await tab.send(async () => {
    await eachEvent(await post('/prices'), (event) => add(`<p>${event.price}</p>`));
    await post('/save');
    await fetch('/elsewhere');
  });
  await tab.run(() => finished);
  assert.deepEqual(await tab.allSamples(), []);
});
