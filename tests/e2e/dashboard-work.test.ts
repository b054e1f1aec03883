// The dashboard loses nobody's work.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Machine, until } from '../support/collector';
import { Dashboard } from '../support/dashboard';
import { importInto, traffic } from '../support/traffic';

test('work on the dashboard', async (t) => {
  const machine = new Machine(t);
  const collector = await machine.start('serve');
  await collector.addSite('shop', { origins: ['https://shop.example'] });
  await importInto(machine, 'shop', traffic({ turns: 200, hours: 20 }));
  const it = await Dashboard.open(t, collector);
  const { page } = it;
  const site = () => collector.api('sites/shop');
  const patch = (body) => collector.api('sites/shop', { method: 'PATCH', body });
  const rules = async () => (await collector.api('sites/shop/alerts/rules')).rules;
  const rule = (method, body) => collector.api('sites/shop/alerts/rules/slow', { method, body });
  const dialog = page.getByRole('dialog');
  const away = page.getByText(/The collector is not answering\. This page is as of \d\d:\d\d:\d\d/);

  await t.test(
    'a double click makes one token, which outlives an outage and other pages, as drafts do',
    async () => {
      await it.visit('Settings');
      await it.field('Trace URL').fill('https://half-typed');
      await it.field('For whom').fill('grafana');
      await it.button('Add token').dblclick();
      const token = await page.locator('pre').first().innerText();
      assert.match(token, /^ttft_/);
      assert.deepEqual(
        (await collector.api('tokens')).tokens.map(({ name }) => name),
        ['first start', 'grafana'],
      );

      await page.context().setOffline(true);
      await away.waitFor();
      await it.field('Limit').fill('2 s');
      await it.button('Set objective').click();
      assert.match(await page.getByRole('alert').innerText(), /did not answer.*What you typed is kept/);
      await page.context().setOffline(false);
      await away.waitFor({ state: 'detached' });
      await it.visit('Overview');
      await it.visit('Settings');
      assert.equal(await page.locator('pre').first().innerText(), token);
      await it.button('I have copied it').click();

      await page.reload();
      assert.deepEqual(
        [await it.field('Trace URL').inputValue(), await it.field('Limit').inputValue()],
        ['https://half-typed', '2 s'],
      );
      await it.button('Discard').click();
    },
  );

  await t.test('figures stay, and say how old they are, while their requests hang', async () => {
    await it.visit('Overview');
    const held = [];
    await page.route('**/report?*', (route) => held.push(route));
    await away.waitFor();
    assert.match(await it.card('Headline').innerText(), /People typically wait.*Turns\s+200/s);
    await page.unroute('**/report?*');
    await away.waitFor({ state: 'detached' });
  });

  await t.test('a double click drills one level', async () => {
    await it.go('view=regions&by=continent&sort=name');
    await it.link('Europe').click();
    // The second click comes when the next level's first row is under the pointer.
    await it.link('France').hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    assert.deepEqual(it.parameter('where'), ['continent:EU']);
  });

  await t.test(
    "saving settings keeps a colleague's change to another, and asks about one to the same",
    async () => {
      await it.visit('Settings');
      await it.field('Days to keep turns').fill('120 days');
      // The page must not learn of the changes before it saves.
      await page.route('**/v1/sites', () => {});
      await patch({ trace_url: 'https://theirs.example/{trace_id}', retention_days: 100 });
      await it.button('Save').click();
      await page.unroute('**/v1/sites');
      await it.sees('Not saved: someone else');
      await it.sees('Someone else has since changed this to “100”.');
      assert.equal((await site()).retention_days, 100);
      await it.button('Keep mine').click();
      await it.button('Save').click();
      await page.getByText('Saved.', { exact: true }).waitFor();
      const { retention_days, trace_url } = await site();
      assert.deepEqual([retention_days, trace_url], [120, 'https://theirs.example/{trace_id}']);
    },
  );

  await t.test("removing an objective keeps a colleague's new one", async () => {
    await collector.api('sites/shop/objectives', {
      method: 'POST',
      body: { metric: 'e2e_ms', at_most: 9000 },
    });
    await it.button('Remove First token at most 1 s').click();
    await it.button('Remove').click();
    await page.getByText('First token at most 1 s', { exact: true }).waitFor({ state: 'detached' });
    assert.deepEqual((await collector.api('sites/shop/objectives')).objectives, [
      { metric: 'e2e_ms', at_most: 9000 },
    ]);
  });

  await t.test('history is set freely, and ending it is asked about', async () => {
    await it.field('Days of history').fill('400 days');
    await it.field('Tags kept in history').fill('plan; tag.env');
    await it.button('Save').click();
    await until('the setting', async () => (await site()).history_days === 400);
    assert.deepEqual((await site()).history_tags, ['plan', 'env']);
    await page.getByText('Saved.', { exact: true }).waitFor();
    await it.field('Days of history').fill('');
    await it.button('Save').click();
    assert.match(await dialog.innerText(), /older than 120 days will be deleted/);
    await it.button('Delete them').click();
    await until('its end', async () => (await site()).history_days === null);
    await page.getByText('Saved.', { exact: true }).waitFor();
  });

  await t.test('clearing the origins and shortening retention are asked about', async () => {
    for (const [label, typed, warning] of [
      ['Origins', '', /the turns of all pages are refused/],
      ['Days to keep turns', '7', /older than 7 days will be deleted/],
    ]) {
      await it.field(label).fill(typed);
      await it.button('Save').dblclick();
      assert.match(await dialog.innerText(), warning);
      await dialog.getByRole('button', { name: 'Cancel' }).click();
      await it.button('Discard').click();
    }
    const { origins, retention_days } = await site();
    assert.deepEqual([origins, retention_days], [['https://shop.example'], 120]);
    await it.field('Origins').fill('');
    await it.button('Save').click();
    await it.button('Refuse every page').click();
    await until('no origin', async () => (await site()).origins.length === 0);
  });

  await t.test('a new rule does not replace one of its name, and its draft outlives a reload', async () => {
    await it.visit('Alerts');
    await it.button('Add a rule').click();
    await it.field('Name').fill(' SLOW ');
    await it.field('Limit').fill('3');
    await page.reload();
    assert.equal(await it.field('Limit').inputValue(), '3');
    await rule('PUT', { when: 'errors > 5%' });
    await it.button('Save rule').click();
    assert.match(await it.mistakeIn('Name'), /called slow already/);
    await it.button('Cancel').click();
    assert.equal((await rules())[0].when, 'errors > 5%');
  });

  await t.test("the rule editor keeps a colleague's change, and asks about a conflict", async () => {
    await it.button('Edit slow').click();
    await it.field('Limit').fill('9');
    await rule('PUT', { when: 'errors > 5%', window: '1h' });
    await it.button('Save rule').click();
    await it.card('Edit slow').waitFor({ state: 'detached' });
    await it.sees('Failed turns over 9%');
    assert.equal((await rules())[0].window, '1h');

    await it.button('Edit slow').click();
    await it.field('Limit').fill('20');
    await rule('PUT', { when: 'goodput < 80%' });
    await it.button('Save rule').click();
    await it.sees('Not saved: someone else');
    await it.button('Use theirs').click();
    assert.deepEqual(
      [await it.field('Limit').inputValue(), (await rules())[0].when],
      ['80', 'goodput < 80%'],
    );
  });

  await t.test('a rule that a colleague removed comes back only when that is asked for', async () => {
    await it.field('Limit').fill('70');
    // Only the read that the save itself makes gets through.
    let isHeld = true;
    await page.route('**/alerts/rules', (route) => isHeld || route.continue());
    await page.waitForRequest('**/alerts/rules');
    await rule('DELETE');
    isHeld = false;
    await it.button('Save rule').click();
    await it.sees('someone else has just removed this rule');
    assert.deepEqual(await rules(), []);
    await it.button('Add it again').click();
    await it.card('Edit slow').waitFor({ state: 'detached' });
    await it.sees('Turns within objective under 70%');
  });

  await t.test('what is typed or opened while a save is under way stays', async () => {
    async function whileSaving(path, button, meanwhile) {
      let release = () => {};
      const held = new Promise<void>((resolve) => {
        release = resolve;
      });
      const isSave = (request) => ['PUT', 'PATCH'].includes(request.method());
      await page.route(path, async (route) => {
        if (isSave(route.request())) await held;
        await route.continue();
      });
      await Promise.all([page.waitForRequest(isSave), it.button(button).click()]);
      await meanwhile();
      release();
      await page.getByText('Working…').waitFor({ state: 'detached' });
      await page.unroute(path);
    }

    await it.go('site=shop&view=alerts');
    await it.button('Edit slow').click();
    await it.field('Limit').fill('60');
    await whileSaving('**/rules/slow', 'Save rule', () => it.field('Limit').fill('50'));
    await it.sees('Turns within objective under 60%');
    assert.equal(await it.field('Limit').inputValue(), '50');
    await whileSaving('**/rules/slow', 'Save rule', () => it.button('Add a rule').click());
    await it.sees('Turns within objective under 50%');
    assert.equal(await it.card('A new rule').count(), 1);

    await it.visit('Settings');
    await it.field('Days to keep turns').fill('130 days');
    await whileSaving('**/sites/shop', 'Save', () => it.field('Days of history').fill('500'));
    await it.button('Save').click();
    await until('both settings', async () => (await site()).history_days === 500);
    assert.equal((await site()).retention_days, 130);
  });

  await t.test('two collectors on one host each keep their own sign-in', async (t) => {
    const other = await new Machine(t).start('serve');
    const tab = await page.context().newPage();
    await tab.goto(other.signInLink);
    await tab.getByRole('heading', { name: 'Add a site' }).waitFor();
    await page.reload();
    await it.button('Site: shop').waitFor();
    await tab.getByRole('button', { name: 'Signed in as' }).click();
    await tab.getByRole('button', { name: 'Sign out' }).click();
    await tab.getByRole('heading', { name: 'Sign in to ttft' }).waitFor();
    await tab.close();
    await page.reload();
    await it.button('Site: shop').waitFor();
  });

  await t.test('the last admin token is warned of, and signing in again finds the draft', async () => {
    await it.visit('Settings');
    await it.field('Trace URL').fill('https://still-here');
    await it.button('Revoke grafana').click();
    assert.doesNotMatch(await dialog.innerText(), /last admin/);
    await page.keyboard.press('Escape');
    await it.button('Revoke first start').click();
    assert.match(await dialog.innerText(), /last admin token.*You are signed in with it/s);
    await it.button('Revoke').click();
    await it.sees('You have been signed out');
    await it
      .field('Token')
      .fill((await machine.ttft('token', 'add', '--role', 'admin', '--name', 'again')).match(/ttft_\w+/)[0]);
    await page.keyboard.press('Enter');
    await it.button('Signed in as: again').waitFor();
    assert.deepEqual([await it.field('Trace URL').inputValue(), it.problems], ['https://still-here', []]);
  });
});
