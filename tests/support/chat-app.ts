import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import type { Collector } from './collector';
import type { Lifetime } from './lifetime';
import { serveHttp } from './loopback';
import { byPath, DONE, reply, say, whole } from './replies';
import { assertBetween, assertFields, type Sample } from './samples';
import { until } from './until';

const TOKEN_AFTER_MS = 200;

const SCRIPT = `addEventListener('click', async () => {
  const response = await fetch('/chat', { method: 'POST', body: '{"messages":[]}' });
  document.body.append((await response.text()).match(/"content":"([^"]+)"/)[1]);
});`;

/** The least of chat apps. Its page has `tag`, which can be set once the app's address is known. */
export async function startChatApp(t: Lifetime): Promise<{ url: string; tag: string }> {
  const app = { url: '', tag: '' };
  const page = () => `<!doctype html>${app.tag}<script src="/chat-script"></script><button>Send</button>`;
  const routes = byPath({
    '/': (request, response) => whole(page(), 'text/html')(request, response),
    '/chat-script': whole(SCRIPT, 'text/javascript'),
    // No early headers: Caddy can cut off a reply that begins while it is still passing on the request.
    '/chat': reply([TOKEN_AFTER_MS, say('Hello there'), DONE]),
  });
  app.url = await serveHttp(t, routes);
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
export async function measureTurn(page: Page, url: string, collector: Collector): Promise<Sample> {
  await sendMessage(page, url);
  const stored = await until(
    'the sample',
    async () => (await collector.api<{ samples: Sample[] }>('sites/shop/samples')).samples[0],
  );
  assertBetween(stored.ttft_ms, TOKEN_AFTER_MS);
  assertFields(stored, { browser: 'Chrome' });
  return stored;
}
