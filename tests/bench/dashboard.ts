// How long the dashboard takes to draw its first view. See docs/dashboard.md.
import { test } from 'node:test';
import { openPage } from '../support/chromium';
import { rank } from './rank';

const [signInLink, site] = process.argv.slice(2);
const LOADS = 5;

test('the first view', async (t) => {
  const { page } = await openPage(t, { viewport: { width: 1280, height: 900 } });
  await page.goto(signInLink);
  await page.getByRole('button', { name: 'Signed in as' }).waitFor();
  // Each is timed just after the first frame that has it.
  await page.addInitScript(`window.drawn = Promise.all(['.tiles', '.line path', '.why[aria-busy=false]'].map((selector) =>
    new Promise((resolve) => {
      const look = () => document.querySelector(selector) ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
      look();
    })))`);
  for (const since of ['24h', '7d', '30d']) {
    const loads = [];
    for (let load = 0; load < LOADS; load++) {
      await page.goto(new URL(`/?site=${site}&since=${since}`, signInLink).href);
      loads.push((await page.evaluate('window.drawn')).map(Math.round));
      // The findings come later, and must not run into the next load.
      await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached', timeout: 120_000 });
    }
    const turns = await page.locator('.tiles .value').last().innerText();
    const parts = ['figures', 'chart', 'explanation'].map((name, at) => {
      const times = loads.map((load) => load[at]);
      return `${name} first ${times[0]} ms, median ${rank(times, 50)} ms`;
    });
    console.log(`${since}, ${turns} turns: ${parts.join('; ')}`);
  }
});
