// Every page, for everyone: on a phone, in the dark, and in each engine.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import AxeBuilder from '@axe-core/playwright';
import { ENTER } from '../support/browser/tab';
import { launch } from '../support/browser/webdriver';
import { Machine, until } from '../support/collector';
import { Dashboard } from '../support/dashboard';

const PHONE = 360;

test('on a simulated site', async (t) => {
  const machine = new Machine(t);
  const collector = await machine.start('serve');
  await machine.ttft('simulate', '--site', 'trial', '--samples', '6000', '--days', '7');
  await machine.ttft('alert', 'set', 'slow', 'p50 ttft_ms > 1ms', '--window', '24h');
  const [turn] = (await collector.api('sites/trial/samples?order=tool_ms&limit=1')).samples;
  const pages = [
    'overview',
    'regions&by=city',
    'explore',
    'compare',
    'load',
    'patience',
    'turns',
    `turns&turn=${turn.id}`,
    'alerts',
    'settings',
    'setup',
  ];

  await t.test(
    'every page says so, fits a phone, passes axe in light and dark, and gives its tables',
    async (t) => {
      const it = await Dashboard.open(t, collector);
      const { page, problems } = it;
      page.on(
        'request',
        (request) => request.url().startsWith(collector.url) || problems.push(request.url()),
      );
      async function check(name, width) {
        const { violations } = await new AxeBuilder({ page }).analyze();
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${name}: ${id}: ${nodes[0].html}`),
          [],
        );
        assert.equal(await page.evaluate('document.documentElement.scrollWidth'), width, name);
      }
      const looks = [
        ['light', 1280],
        ['dark', PHONE],
      ];
      async function inBothLooks(name) {
        for (const [colorScheme, width] of looks) {
          await page.emulateMedia({ colorScheme });
          await page.setViewportSize({ width, height: 800 });
          await it.settled();
          await check(name, width);
        }
      }
      for (const name of pages) {
        await it.go(`view=${name}`);
        await it.sees('This site is simulated');
        await inBothLooks(name);
        assert.equal(await page.getByRole('alert').count(), 0, name);
        const [downloads, tables] = await page.evaluate(() =>
          ['[aria-label^=Download]', 'table'].map((selector) => document.querySelectorAll(selector).length),
        );
        assert.equal(downloads, tables, name);
        const tab = await page.locator('.places [aria-current]').boundingBox();
        assert.ok(tab.x >= 0 && tab.x + tab.width <= PHONE, name);
      }

      await it.go('view=explore&figures=all');
      const table = it.card('Table: First token by model');
      const names = () => table.getByRole('rowheader').first().boundingBox();
      const before = await names();
      await table.evaluate((element) => element.scrollBy(9999, 0));
      assert.ok(await table.evaluate((element) => element.scrollLeft > 100));
      assert.equal((await names()).x, before.x);
      const { name, lines } = await it.download('First token by model');
      assert.match(`${name} ${lines[0]} ${lines[1]}`, /^trial-simulated-.*,Simulated .*,true$/);

      for (const open of [
        it.field('Filter'),
        it.field('Metric'),
        page.getByRole('button', { name: 'Period' }),
      ]) {
        await open.click();
        await page.locator('.panel:visible').waitFor();
        await check('a panel', PHONE);
        await page.keyboard.press('Escape');
        await page.locator('.panel:visible').waitFor({ state: 'detached' });
      }
      assert.deepEqual(problems, []);
    },
  );

  for (const engine of ['firefox', 'webkit'] as const) {
    await t.test(`${engine} signs in, filters, picks a period and draws every page`, async (t) => {
      const { call, quit } = await launch(engine);
      t.after(quit);
      const run = (script) => call('POST', '/execute/sync', { script: `return ${script}`, args: [] });
      const find = (value) =>
        until(value, () =>
          call('POST', '/element', { using: 'css selector', value }).then(
            (found) => `/element/${Object.values(found)[0]}`,
            () => false,
          ),
        );
      const click = async (selector) => call('POST', `${await find(selector)}/click`, {});
      const type = async (text) => call('POST', `${await find('.search input')}/value`, { text });

      await call('POST', '/url', { url: collector.signInLink });
      await find('.line.typical path');
      await type('german');
      await find('[role=option][data-highlighted]');
      await type(ENTER);
      await find('.chip');
      await click('[aria-label^=Period]');
      await until('the calendar', () =>
        run("document.querySelector('calendar-month')?.shadowRoot?.querySelector('button') != null"),
      );
      await click('[aria-label=Periods] a:nth-child(5)');
      await until('the address', async () => /where=country%3ADE.*since=14d/.test(await call('GET', '/url')));

      for (const name of pages) {
        await call('POST', '/url', { url: `${collector.url}/?view=${name}` });
        await until(name, () =>
          run("!!document.querySelector('main .card') && !document.querySelector('[aria-busy=true]')"),
        );
        const text = await run('document.body.innerText');
        assert.doesNotMatch(text, /NaN|undefined|Invalid Date|Trying again/, name);
        assert.ok(
          await run(
            "!document.querySelector('[role=alert]') && document.documentElement.scrollWidth <= innerWidth",
          ),
          name,
        );
      }
    });
  }
});
