import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import type { TestContext } from 'node:test';
import type { Page } from 'playwright-core';
import { type Collector, until } from './collector';
import { listen } from './loopback';
import { DONE, play, say } from './replies';

const TOKEN_AFTER_MS = 200;

const SCRIPT = `addEventListener('click', async () => {
  const response = await fetch('/chat', { method: 'POST', body: '{"messages":[]}' });
  document.body.append((await response.text()).match(/"content":"([^"]+)"/)[1]);
});`;

/** The least of chat apps. Its page has `tag`, which can be set once the app's address is known. */
export async function startChatApp(t: TestContext) {
  const app = { url: '', tag: '' };
  const server = createServer(async ({ url }, response) => {
    if (url === '/chat') {
      // No early headers: Caddy can cut off a reply that begins while it is still passing on the request.
      await play(response, [TOKEN_AFTER_MS, say('Hello there'), DONE]);
    } else if (url === '/chat-script') {
      response.setHeader('Content-Type', 'text/javascript').end(SCRIPT);
    } else if (url === '/') {
      const page = `<!doctype html>${app.tag}<script src="/chat-script"></script><button>Send</button>`;
      response.setHeader('Content-Type', 'text/html').end(page);
    } else response.writeHead(404).end();
  });
  app.url = `http://127.0.0.1:${await listen(t, server)}`;
  return app;
}

/** The tag in what `ttft site add` printed. */
export const tagIn = (printed: string): string =>
  printed.match(/<script>.*<\/script>/s)?.[0] ?? assert.fail(printed);

export async function sendMessage(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.getByRole('button', { name: 'Send' }).click();
  await page.getByText('Hello there').waitFor();
}

/** Sends a message on the site `shop`, and returns its sample once that is stored. */
export async function measureTurn(page: Page, url: string, collector: Collector) {
  await sendMessage(page, url);
  const stored = await until(
    'the sample',
    async () => (await collector.api('sites/shop/samples')).samples[0],
  );
  assert.ok(stored.ttft_ms >= TOKEN_AFTER_MS && stored.browser === 'Chrome', JSON.stringify(stored));
  return stored;
}
