import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import AxeBuilder from '@axe-core/playwright';
import { openPage } from '../support/chromium';
import { Machine, sample } from '../support/collector';

const PAGES = [
  'Overview',
  'Regions',
  'Breakdowns',
  'Compare',
  'Load',
  'Patience',
  'Slowest turns',
  'Alerts',
  'Settings',
];
const MARKUP = '<img src=x onerror=alert(1)>, \\';

async function cells(page, name) {
  const row = page.getByRole('row', { name }).first();
  await row.waitFor();
  return (await row.getByRole('cell').allInnerTexts()).map((cell) => cell.split('\n')[0]).join('|');
}

async function visit(page, name) {
  await page.getByRole('navigation', { name: 'Pages' }).getByRole('link', { name }).click();
  await page.locator('[aria-current=page]', { hasText: name }).waitFor();
  await page
    .getByText(/^Loading/)
    .first()
    .waitFor({ state: 'detached', timeout: 120_000 });
}

test('a newcomer signs in, adds a site, watches samples arrive and reads them', async (t) => {
  const collector = await new Machine(t).start('serve');
  const { page, problems } = await openPage(t);
  page.on('dialog', (dialog) => (dialog.type() === 'alert' ? problems.push('markup ran') : dialog.accept()));

  await t.test('signing in', async () => {
    await page.goto(collector.url);
    await page.getByLabel('Token').fill('wrong');
    await page.keyboard.press('Enter');
    assert.match(await page.getByRole('alert').innerText(), /unknown or revoked/);
    await page.goto(collector.signInLink);
    await page.getByRole('heading', { name: 'Add a site' }).waitFor();
    assert.equal(page.url(), `${collector.url}/`);
    const [cookie] = await page.context().cookies();
    assert.deepEqual([cookie.httpOnly, cookie.sameSite], [true, 'Strict']);
  });

  await t.test('set-up, by keyboard', async () => {
    await page.getByLabel('Name').focus();
    await page.keyboard.type('shop');
    await page.keyboard.press('Tab');
    await page.keyboard.type('shop.example\n');
    await page.getByText('Waiting for the first sample').waitFor();
    assert.match(await page.locator('pre').first().innerText(), /data-site="shop"/);
    await page.getByText(/^npm install http.*\/ttft-[\d.]+tgz$/).waitFor();
    await collector.beacon('shop', [sample()], { Origin: MARKUP });
    assert.ok((await cells(page, 'wrong origin')).includes(MARKUP));

    const labels = {
      timezone: 'Asia/Tokyo',
      model: MARKUP,
      release: MARKUP,
      backend: MARKUP,
      trace_id: 'a/b',
    };
    const tokyo = [100, 200, 300, 400].map((ms) =>
      sample({ ttft_ms: ms, wait_ms: ms, e2e_ms: ms * 10, ...labels }),
    );
    await collector.beacon('shop', [
      ...tokyo,
      sample({ outcome: 'abandoned', timezone: 'Asia/Tokyo' }),
      sample({ ttft_ms: 5 }),
    ]);
    await page.getByText('Samples have arrived').waitFor();
    assert.match(await cells(page, 'transit_ms'), /^missing\|.*Server-Timing/);
  });

  await t.test('percentiles by country, for any metric, with the view in the URL', async () => {
    await visit(page, 'Regions');
    assert.equal(await cells(page, 'Japan'), '200 ms|300 ms|400 ms|400 ms|400 ms|5 (83.3%)|0.0%|20.0%|');
    await page.getByLabel('Metric').selectOption('e2e_ms');
    await page.reload();
    assert.match(await cells(page, 'Japan'), /^2,000 ms\|3,000 ms/);
    await page.goBack();
  });

  await t.test('a label that is markup stays text on every page, and filters by a click', async () => {
    await visit(page, 'Breakdowns');
    await page.getByRole('link', { name: MARKUP }).click();
    await page.getByText(`Model is ${MARKUP}`).waitFor();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'CSV' }).first().click(),
    ]);
    assert.match(await text(await download.createReadStream()), /onerror/);
    for (const name of PAGES) {
      await visit(page, name);
      assert.equal(await page.locator('main img, [role=alert]').count(), 0, name);
    }
    await visit(page, 'Overview');
    await page.locator('.tiles').getByText('4 measured').waitFor();
  });

  await t.test('settings change the headline, the objective, trace links and tokens', async () => {
    await visit(page, 'Settings');
    await page.getByLabel('Limit').fill('250');
    await page.getByRole('button', { name: 'Set objective' }).click();
    await page.getByText('First token painted ≤ 250 ms').waitFor();
    await page.getByLabel('Headline').selectOption('e2e_ms');
    await page.getByLabel('Trace URL').fill('https://traces.example/{trace_id}');
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByText('Saved.').waitFor();
    await page.getByLabel('For whom').fill('grafana');
    await page.getByRole('button', { name: 'Add token' }).click();
    await page.getByText('/login#token=ttft_').waitFor();
    await page.getByRole('listitem').filter({ hasText: 'grafana' }).getByRole('button').click();
    await page.getByRole('listitem').filter({ hasText: 'grafana' }).waitFor({ state: 'detached' });

    await visit(page, 'Overview');
    assert.match(
      await page.getByRole('region', { name: 'Headline' }).innerText(),
      /^Whole reply.*Goodput\s+50\.0%/s,
    );
    await visit(page, 'Slowest turns');
    assert.equal(
      await page.getByRole('link', { name: 'Open its trace' }).getAttribute('href'),
      'https://traces.example/a%2Fb',
    );
  });

  await t.test('a mistake in the URL is explained, and signing out removes the cookie', async () => {
    await page.goto(`${collector.url}/?since=soon`);
    assert.match(await page.getByRole('alert').innerText(), /since must be like/);
    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.getByRole('heading', { name: 'Sign in to ttft' }).waitFor();
    assert.deepEqual([await page.context().cookies(), problems], [[], []]);
  });
});

test('on a simulated site', async (t) => {
  const machine = new Machine(t);
  const collector = await machine.start('serve');
  await machine.ttft('simulate', '--site', 'trial', '--samples', '20000', '--days', '14');
  const { page, problems } = await openPage(t);
  page.setDefaultTimeout(120_000);
  page.on('request', (request) => request.url().startsWith(collector.url) || problems.push(request.url()));
  await page.goto(collector.signInLink);

  await t.test(
    'a finding leads to the comparison behind it, and the command line says the same',
    async () => {
      await page.getByRole('img', { name: /Release 2\.5\.0 from/ }).waitFor();
      await page.getByRole('link', { name: 'Release 2.5.0 is slower than 2.4.0' }).first().click();
      await page.getByRole('heading', { name: 'B is slower than A' }).waitFor();
      assert.match(
        await machine.ttft('insights', '--since', '7d'),
        /\(simulated\).*Release 2\.5\.0 is slower/s,
      );
    },
  );

  await t.test('with no slices, Compare sets the period against the one before', async () => {
    for (const period of ['from=2020-03-03T12:00&to=2020-03-05T12:00Z', 'since=2d&to=2020-03-05T12:00Z']) {
      const answered = page.waitForResponse(/compare\?.*2020/);
      await page.goto(`${collector.url}/?view=compare&${period}`);
      const { a, b } = await (await answered).json();
      assert.deepEqual([a.from, a.to, b.from], ['2020-03-01T12:00:00Z', b.from, '2020-03-03T12:00:00Z']);
    }
  });

  await t.test('regions open from the map, small countries too, and sort', async () => {
    await page.goto(`${collector.url}/?view=regions`);
    await page.getByRole('link', { name: 'p50' }).click();
    await page.locator('[aria-sort=descending]', { hasText: 'p50' }).waitFor();
    const medians = await page
      .getByRole('region', { name: 'Table: Country' })
      .locator('tr:not(.few) td:nth-of-type(2)')
      .allInnerTexts();
    const values = medians.map((cell) => Number.parseFloat(cell.replace(',', '')));
    assert.ok(values.length > 10);
    assert.deepEqual(
      values,
      values.toSorted((a, b) => b - a),
    );
    await page.locator('.map g', { hasText: 'Singapore' }).locator('circle').click();
    await page.getByText('Country is Singapore').waitFor();
    assert.match(page.url(), /by=subdivision/);
  });

  await t.test('every page says so, fits a phone, and passes axe in light and dark', async () => {
    await page.goto(collector.url);
    for (const [colorScheme, width] of [
      ['light', 1280],
      ['dark', 390],
    ]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 900 });
      for (const name of PAGES) {
        await visit(page, name);
        await page.getByText('This site is simulated').waitFor();
        const { violations } = await new AxeBuilder({ page }).analyze();
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${name}: ${id}: ${nodes[0].html}`),
          [],
        );
        assert.equal(await page.evaluate('document.documentElement.scrollWidth'), width, name);
        assert.equal(await page.getByRole('alert').count(), 0, name);
      }
    }
    assert.deepEqual(problems, []);
  });
});
