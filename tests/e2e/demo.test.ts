import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { openPage } from '../support/chromium';
import { Machine, until } from '../support/collector';
import { listen } from '../support/loopback';
import { DONE, delta, play } from '../support/replies';

async function say(page, text) {
  await page.getByLabel('Message').fill(text);
  await page.keyboard.press('Enter');
}

test('a message to the pretend model is timed on the page and shows in the open dashboard', async (t) => {
  const demo = await new Machine(t).start('demo');
  const { page, problems } = await openPage(t, { timezoneId: 'Europe/Berlin' });
  await page.goto(demo.signInLink);
  await page.getByText('Waiting for the first turn').waitFor();

  const chat = await page.context().newPage();
  await chat.goto(`${demo.url}/demo`);
  assert.match(await chat.locator('.notice').innerText(), /pretend model/);
  await say(chat, 'Hello');
  const shown = await chat.locator('.headline').innerText();
  assert.match(shown, /^[\d.]+ m?s$/);

  await page.bringToFront();
  await page.getByRole('row', { name: 'Germany' }).getByText(shown).first().waitFor();
  assert.deepEqual(problems, []);
});

test('with an upstream, the demo relays its stream and its failures', async (t) => {
  const requests = [];
  const upstream = createServer(async (request, response) => {
    requests.push({ url: request.url, ...(await json(request)) });
    if (requests.length > 2) return response.writeHead(200).end('{"choices": []}');
    if (requests.length > 1) return response.writeHead(429).end('slow down');
    await play(response, [delta({ content: '<b>Bonjour</b>' }, { model: 'real-model' }), DONE]);
  });
  const url = `http://127.0.0.1:${await listen(t, upstream)}`;
  const demo = await new Machine(t).start('demo', '--upstream', url, '--model', 'real-model');
  const { page } = await openPage(t);
  await page.goto(`${demo.url}/demo`);

  await say(page, 'Salut');
  await page.getByText('<b>Bonjour</b>').waitFor();
  assert.equal(await page.locator('.notice').count(), 0);
  assert.deepEqual(
    [requests[0].url, requests[0].model, requests[0].messages],
    ['/v1/chat/completions', 'real-model', [{ role: 'user', content: 'Salut' }]],
  );
  const stored = await until('the sample', async () => (await demo.api('sites/demo/samples')).samples[0]);
  assert.equal(stored.model, 'real-model');

  await say(page, 'Encore');
  await page.getByText('The upstream answered 429 Too Many Requests: slow down').waitFor();
  await say(page, 'En un coup');
  await page.getByText('The upstream answered, but did not stream').waitFor();
});

test('the second reply is an agent’s, whose tool shows in the timeline and can be left', async (t) => {
  const demo = await new Machine(t).start('demo');
  const { page, problems } = await openPage(t);
  const stored = (count) =>
    until(`${count} samples`, async () => {
      const { samples } = await demo.api('sites/demo/samples');
      return samples.length === count && samples[0];
    });
  const reachTool = async (before) => {
    await page.goto(`${demo.url}/demo`);
    // Its second click lands on Stop.
    await page.getByLabel('Message').fill('Hello');
    await page.getByRole('button', { name: 'Send' }).dblclick({ delay: 20 });
    assert.equal((await stored(before + 1)).outcome, 'ok');
    await say(page, 'Where is my order?');
    await page.getByText('Running the pretend tool').waitFor();
  };
  await reachTool(0);
  const agent = await stored(2);
  assert.deepEqual([agent.outcome, agent.slowest_tool, agent.steps], ['ok', 'look_up', 2]);
  assert.ok(agent.final_answer_ms > agent.ttft_ms + 1500 && agent.silence_ms > 1500, JSON.stringify(agent));
  await page.getByRole('listitem').getByText('Tool look_up').waitFor();

  await reachTool(2);
  await page.getByRole('button', { name: 'Stop' }).click();
  await page.goto(`${demo.url}/demo`);
  const left = await stored(4);
  assert.deepEqual([left.outcome, left.left_during, left.final_answer_ms ?? null], ['stopped', 'tool', null]);
  assert.deepEqual(problems, []);
});
