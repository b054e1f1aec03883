// How long the dashboard takes to draw its first view. See docs/dashboard.md.
import { test } from 'node:test';
import { openPage } from '../support/chromium';
import { rank } from './rank';

const [signInLink, site] = process.argv.slice(2);
const LOADS = 5;

test('the first view', async (t) => {
  const { page } = await openPage(t, { viewport: { width: 1280, height: 900 } });
  await page.goto(signInLink);
  await page.getByRole('button', { name: 'Sign out' }).waitFor();
  await page.addInitScript(`window.drawn = new Promise((resolve) => {
    const look = () => document.querySelector('.tiles') && document.querySelector('.chart canvas') && document.querySelector('tbody tr')
      ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
    look();
  })`);
  for (const since of ['24h', '7d', '30d']) {
    const times = [];
    for (let load = 0; load < LOADS; load++) {
      await page.goto(new URL(`/?site=${site}&since=${since}`, signInLink).href);
      times.push(Math.round(await page.evaluate('window.drawn')));
      // The findings come later, and must not run into the next load.
      await page
        .getByText(/^Loading/)
        .first()
        .waitFor({ state: 'detached', timeout: 120_000 });
    }
    const turns = await page.locator('.tiles .value').last().innerText();
    console.log(`${since}, ${turns} turns: first ${times[0]} ms, median ${rank(times, 50)} ms`);
  }
});
