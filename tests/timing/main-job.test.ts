import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { tagIn } from '../support/chat-app';
import { openPage } from '../support/chromium';
import { Machine, until } from '../support/collector';
import { listen } from '../support/loopback';
import { DONE, play, ROLE, say } from '../support/replies';

const TOKEN_AFTER_MS = 500;
const BLOCK_MS = 300;

// Every cheap way to time this chat is wrong: the first chunk, the first DOM change, the token's
// arrival and the token's DOM change all come at least BLOCK_MS before the paint.
const chatPage = (snippet) => `<!doctype html><meta charset="utf-8">${snippet}
<button>Send</button><p id="spinner"></p><div id="log"></div>
<script>
  new PerformanceObserver((list) => { window.paintedAt ??= list.getEntries()[0].renderTime; }).observe({ type: 'element' });
  document.querySelector('button').onclick = async (click) => {
    window.sentAt = click.timeStamp;
    let ticks = 0;
    const spinning = setInterval(() => { spinner.textContent = 'Thinking' + '.'.repeat(++ticks % 4); }, 40);
    const response = await fetch('/chat', { method: 'POST', body: '{"messages":[]}' });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let reply;
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      for (const [, text] of read.value.matchAll(/"content":"([^"]+)"/g)) {
        if (reply) { reply.append(text); continue; }
        clearInterval(spinning);
        reply = document.createElement('p');
        reply.setAttribute('elementtiming', 'reply');
        reply.textContent = text;
        log.append(reply);
        for (const end = performance.now() + ${BLOCK_MS}; performance.now() < end; );
      }
    }
  };
</script>`;

const REPLY = [ROLE, TOKEN_AFTER_MS, say('Hello'), BLOCK_MS + 200, say(' there'), DONE];

test('a painted token becomes a percentile under the right country', async (t) => {
  const machine = new Machine(t);
  const collector = await machine.start('serve');
  let snippet = '';
  const app = createServer((request, response) =>
    request.url === '/chat'
      ? play(response, REPLY)
      : response.setHeader('Content-Type', 'text/html').end(chatPage(snippet)),
  );
  const origin = `http://127.0.0.1:${await listen(t, app)}`;
  snippet = tagIn(await machine.ttft('site', 'add', 'shop', '--origin', origin));

  const { page, problems } = await openPage(t, { timezoneId: 'Asia/Calcutta' });
  const turns = [];
  for (let turn = 1; turn <= 5; turn++) {
    await page.goto(origin);
    await page.click('button');
    const [stored] = await until('the sample', async () => {
      const { samples } = await collector.api('sites/shop/samples');
      return samples.length === turn && samples;
    });
    const truth = await (await page.waitForFunction('window.paintedAt - window.sentAt')).jsonValue();
    turns.push({ stored, error: stored.ttft_ms - truth });
  }
  t.diagnostic(`ttft_ms less Element Timing: ${turns.map(({ error }) => error.toFixed(1)).join(', ')}`);

  // The median, since a busy machine can hold up any one frame.
  const errors = turns.map(({ error }) => Math.abs(error)).sort((a, b) => a - b);
  assert.ok(errors[2] <= 34, `more than two frames off: ${errors}`);
  for (const { stored } of turns) {
    assert.ok(
      stored.first_token_ms >= TOKEN_AFTER_MS && stored.render_ms >= BLOCK_MS,
      JSON.stringify(stored),
    );
    const { outcome, model, country, continent, geo_source, browser, device } = stored;
    assert.deepEqual(
      [outcome, model, country, continent, geo_source, browser, device],
      ['ok', 'test-model', 'IN', 'AS', 'timezone', 'Chrome', 'desktop'],
    );
  }

  const sorted = turns.map(({ stored }) => stored.ttft_ms).sort((a, b) => a - b);
  const { groups } = JSON.parse(await machine.ttft('report', '--format', 'json'));
  assert.deepEqual(
    groups.map(({ key, samples }) => [key.country, samples]),
    [['IN', 5]],
  );
  assert.deepEqual(
    Object.values(groups[0].percentiles).map(({ value }) => value),
    [2, 3, 4, 4, 4].map((rank) => sorted[rank]),
  );
  assert.deepEqual(problems, []);
});
