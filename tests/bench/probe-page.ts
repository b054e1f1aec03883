// What it costs to find a reply by the page alone, and to find that there is none, on a page of 10,000 nodes.
import type { Browser } from 'playwright-core';
import { serveSite, tag } from '../support/browser/site';
import { Scope } from '../support/lifetime';
import { threadTime } from './probe-cost';
import { rank } from './rank';

const ROUNDS = 7;
/** Five nodes each. */
const EARLIER_MESSAGES = '<div><b>Someone</b><p>An earlier message</p></div>'.repeat(2000);

/** After a second, 100 words 30 ms apart, each time in new nodes. No request is made. */
const CHAT = `onSend(async () => {
  if (!message.value) return;
  add('<p class="user"></p>').append(message.value);
  message.value = '';
  const row = add('<div></div>');
  await sleep(1000);
  for (let text = 'Gravity', word = 1; word <= 100; text += ' word' + word++) {
    row.innerHTML = '<p>' + text + '</p>';
    await sleep(30);
  }
})`;

async function openChat(browser: Browser, head: string) {
  const scope = new Scope();
  const site = await serveSite(scope, { head, body: EARLIER_MESSAGES });
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.evaluate(CHAT);
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  return { site, scope, page, session };
}

type Chat = Awaited<ReturnType<typeof openChat>>;

/** Each lasts until the probe has stopped watching. */
const ACTS: Record<string, (chat: Chat) => Promise<unknown>> = {
  'a click that sends nothing': async ({ page }) => {
    await page.mouse.click(600, 20);
    await page.waitForTimeout(2500);
  },
  'a turn of 4 s, and 5 s of silence': async ({ page }) => {
    await page.keyboard.press('Enter');
    await page.waitForTimeout(9500);
  },
};

export async function pageAlone(browser: Browser): Promise<void> {
  const chats = [await openChat(browser, ''), await openChat(browser, tag())];
  const rows: Record<string, object> = {};
  for (const [name, act] of Object.entries(ACTS)) {
    const [alone, more]: number[][] = [[], []];
    while (more.length < ROUNDS) {
      const times: number[] = [];
      for (const chat of chats) {
        if (name.startsWith('a turn')) await chat.page.fill('#message', 'Why tides?');
        times.push(await threadTime(chat.session, () => act(chat)));
      }
      alone.push(Math.round(times[0]));
      more.push(Math.round(times[1] - times[0]));
    }
    const quartiles = `${rank(more, 25)} to ${rank(more, 75)}`;
    rows[name] = { 'ms with no probe': rank(alone, 50), 'ttft adds': rank(more, 50), quartiles };
  }
  const found = chats[1].site.samples.filter((sample) => sample.found_by === 'page');
  if (found.length !== ROUNDS) throw new Error(`The probe measured ${found.length} of ${ROUNDS} turns`);
  console.table(rows);
  for (const { page, scope } of chats) await page.close().then(() => scope.end());
}
