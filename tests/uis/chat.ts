// Plays the user's part in a scenario.

import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { bundle } from '../support/bundle';
import { until } from '../support/until';
import { HERE } from './files';
import type { Model } from './model';
import type { Turn } from './scenarios';
import type { Ui } from './ui';

export interface Played {
  turn: Turn;
  /** By `Date.now()`. */
  sentAt: number;
  /** From the send to the paint of the first word: by Chromium's Element Timing, or else `frameMs`. */
  paintMs?: number;
  /** From the send until the main thread finished that frame. */
  frameMs?: number;
}

const KEY_GAP_MS = 25;
const READING_MS = 1500;
const STOP_AFTER_MS = 1000;
/** Longer than the longest pause between the retries of any app's model client, which is 4 s. */
const RETRIES_OVER_MS = 5000;
const BEACON_MS = 1000;
const FACTS_KEY = 'recorded-facts';

const offers = (ui: Ui, { send, outcome }: Turn): boolean =>
  (typeof send !== 'string' || send in ui) && (outcome !== 'stopped' || 'stop' in ui);

/** Those of a scenario's turns that can be played in `ui`. */
export function turnsFor(ui: Ui, scenario: Turn[]): Turn[] {
  const turns = scenario.filter((turn) => offers(ui, turn));
  if (!ui.locksOnFailure) return turns;
  return [...turns.filter(({ reply }) => reply), ...turns.filter(({ reply }) => !reply)];
}

export async function open(page: Page, ui: Ui, url: string, record: boolean): Promise<void> {
  await page.addInitScript(bundle(join(HERE, 'in-page/witness.ts')));
  if (record) await page.addInitScript(bundle(join(HERE, 'in-page/recorder.ts')));
  const probe = page.waitForResponse(/\/ttft\.js$/);
  await Promise.all([page.goto(url), probe]);
  await page.waitForFunction(() => 'ttft' in window);
  await ui.field(page).waitFor();
  await sleep(READING_MS);
  await ui.prepare?.(page);
}

/** Does all that comes before the send, and returns the send itself. */
async function getReady(page: Page, ui: Ui, { send }: Turn): Promise<() => Promise<void>> {
  if (typeof send === 'string') {
    const button = await ui[send]?.(page);
    if (!button) throw new Error(`The UI has no ${send} button`);
    await button.hover();
    return () => button.click();
  }
  await ui.field(page).click();
  await page.keyboard.type(send.message, { delay: KEY_GAP_MS });
  return () => page.keyboard.press('Enter');
}

async function awaitEnd(page: Page, ui: Ui, model: Model, { reply, outcome }: Turn): Promise<void> {
  if (!reply) {
    await until('the last retry', () => Date.now() - model.askedAt > RETRIES_OVER_MS);
    return;
  }
  // Polled from outside, since Playwright's own waits would work in the page in the frames being timed.
  await until(`"${reply.firstWord}"`, async () => {
    await sleep(250);
    return page.evaluate(() => witness.sighting.frameDone);
  });
  if (outcome === 'stopped') {
    await sleep(STOP_AFTER_MS);
    await ui.stop?.(page).click();
  } else {
    await page.getByText(reply.ending).first().waitFor();
  }
}

export async function playTurn(page: Page, ui: Ui, model: Model, turn: Turn): Promise<Played> {
  model.reply = turn.reply;
  const send = await getReady(page, ui, turn);
  await page.evaluate((word) => witness.watch(word), turn.reply?.firstWord);
  const before = Date.now();
  await send();
  await until('a request to the model', () => model.askedAt >= before);
  await awaitEnd(page, ui, model, turn);
  await sleep(READING_MS);

  const { origin, sent, frameDone, rendered } = await page.evaluate(() => ({
    origin: performance.timeOrigin,
    ...witness.sighting,
  }));
  if (sent === undefined) throw new Error('The page saw no Enter or click');
  const since = (time?: number): number | undefined => time && Math.round((time - sent) * 10) / 10;
  return { turn, sentAt: origin + sent, paintMs: since(rendered ?? frameDone), frameMs: since(frameDone) };
}

/** Goes to another site, so that the probe sends what it holds. Returns the recorded facts, one on each line. */
export async function leave(page: Page, elsewhere: string): Promise<string> {
  const blank = new URL('/blank', page.url()).href;
  await page.evaluate((key) => globalThis.keepFacts?.(key), FACTS_KEY);
  await page.goto(elsewhere);
  await sleep(BEACON_MS);
  // Only a page of the app's origin can read its storage.
  await page.route(blank, (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  await page.goto(blank);
  return page.evaluate((key) => sessionStorage.getItem(key) ?? '', FACTS_KEY);
}
