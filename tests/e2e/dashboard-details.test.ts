import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { openPage } from '../support/chromium';
import { Machine, sample } from '../support/collector';

const TOKEN = 'a+b/c^d|e{f}=0123456789';

test('the dashboard of a demo that has an admin token of its own', async (t) => {
  const demo = await new Machine(t).start('demo', '--admin-token', TOKEN);
  const { page } = await openPage(t);

  await t.test('a token with signs in it signs in, and the empty site leads to the chat', async () => {
    await page.goto(`${demo.url}/login#token=${TOKEN}`);
    assert.equal(await page.getByRole('link', { name: 'Open the demo chat' }).getAttribute('href'), '/demo');
  });

  await t.test('the histogram says how many zeros it leaves out', async () => {
    await demo.beacon(
      'demo',
      [0, 0, 12].map((dns_ms) => sample({ dns_ms })),
    );
    await page.goto(`${demo.url}/?metric=dns_ms`);
    await page.getByText('2 of 3 turns are at 0').waitFor();
  });

  await t.test('a busy site is not asked for every second', async () => {
    for (let batch = 0; batch < 10; batch++)
      await demo.beacon(
        'demo',
        Array.from({ length: 100 }, () => sample({ ttft_ms: 300 })),
      );
    const reports: string[] = [];
    await page.goto('about:blank');
    page.on('request', (request) => reports.push(request.url()));
    await page.goto(demo.url);
    await page.getByText('1,000 measured').first().waitFor();
    await sleep(4000);
    assert.equal(reports.filter((url) => url.includes('histogram=true')).length, 1);
  });
});

test('those who left during a tool have given up, in the tile and in each row', async (t) => {
  const collector = await new Machine(t).start('serve');
  await collector.addSite('shop');
  const early = { ttft_ms: 300, answer_ms: 300, timezone: 'Asia/Tokyo' };
  await collector.beacon('shop', [
    sample({ ...early, outcome: 'stopped', left_during: 'tool' }),
    sample({ ...early, outcome: 'stopped', left_during: 'answer', final_answer_ms: 900 }),
    ...[800, 900].map((ms) => sample({ ...early, final_answer_ms: ms })),
  ]);
  const { page } = await openPage(t);
  await page.goto(collector.signInLink);
  await page.getByText('25.0% gave up before the final answer').waitFor();

  await collector.api('sites/shop', { method: 'PATCH', body: { headline_metric: 'final_answer_ms' } });
  const findings = page.waitForRequest(/insights.*metric=final_answer_ms/);
  await page.reload();
  await findings;
  assert.match(await page.getByRole('row', { name: 'Japan' }).innerText(), /0\.0%\s+25\.0%/);
  assert.match(await page.locator('.tiles').innerText(), /Gave up\s+25\.0%/);
  await page.getByRole('link', { name: 'Patience' }).click();
  await page.getByText('Final answer painted. The share').waitFor();
});
