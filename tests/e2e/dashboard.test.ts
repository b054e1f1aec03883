import assert from 'node:assert/strict';
import { test } from 'node:test';
import AxeBuilder from '@axe-core/playwright';
import { openPage } from '../support/chromium';
import { Machine, sample } from '../support/collector';

test('the dashboard signs in, reports any metric by country, and signs out', async (t) => {
  const collector = await new Machine(t).start('serve');
  await collector.addSite('shop', { origins: ['https://shop.example'] });
  const tokyo = [100, 200, 300, 400].map((ms) =>
    sample({ ttft_ms: ms, e2e_ms: ms * 10, timezone: 'Asia/Tokyo' }),
  );
  await collector.beacon('shop', [
    ...tokyo,
    sample({ outcome: 'abandoned', timezone: 'Asia/Tokyo' }),
    sample({ ttft_ms: 5 }),
  ]);
  await collector.beacon('shop', [sample()], { Origin: '<img src=x onerror=alert(1)>' });
  const { page, problems } = await openPage(t);
  const cells = async (name) => {
    await page.getByRole('row', { name }).waitFor();
    return (await page.getByRole('row', { name }).getByRole('cell').allInnerTexts()).join('|');
  };

  await page.goto(collector.url);
  await page.getByLabel('Token').fill('wrong');
  await page.keyboard.press('Enter');
  assert.match(await page.getByRole('alert').innerText(), /unknown or revoked/);

  await page.goto(collector.signInLink);
  assert.equal(await cells('Japan'), '200 ms|300 ms|400 ms|400 ms|400 ms|5|4|0|1|0|0');
  assert.match(await cells('Unknown'), /^5 ms/);
  assert.equal(page.url(), `${collector.url}/`);
  const [cookie] = await page.context().cookies();
  assert.deepEqual([cookie.httpOnly, cookie.sameSite], [true, 'Strict']);
  assert.match(await cells('wrong origin'), /<img src=x onerror=alert\(1\)>/);
  assert.deepEqual(problems, []);

  await page.getByLabel('Metric').selectOption('e2e_ms');
  await page.reload();
  assert.match(await cells('Japan'), /^2,000 ms\|3,000 ms/);
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).analyze();
    assert.deepEqual(
      violations.map(({ id }) => id),
      [],
    );
  }

  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByRole('heading', { name: 'Sign in to ttft' }).waitFor();
  assert.deepEqual(await page.context().cookies(), []);
});
