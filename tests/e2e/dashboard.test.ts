import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { openPage } from '../support/chromium';
import { Machine, sample } from '../support/collector';
import { Dashboard, MARKUP } from '../support/dashboard';
import { startNginx } from '../support/proxies';

test('a newcomer, under a sub-path behind nginx, adds a site and reads its first turns', async (t) => {
  const collector = await new Machine(t).start('serve');
  const proxy = await startNginx(
    t,
    `location /tools/ttft/ { proxy_pass ${collector.url}/; } location / { return 404; }`,
  );
  const it = await Dashboard.open(t, collector, {}, `${proxy}/tools/ttft`);
  const { page } = it;
  page.on(
    'request',
    (request) => /^blob:|\/tools\/ttft\//.test(request.url()) || it.problems.push(request.url()),
  );

  await t.test('the token leaves the address, and the page says who is signed in', async () => {
    assert.equal(page.url(), `${it.url}/`);
    const [cookie] = await page.context().cookies();
    assert.deepEqual([cookie.httpOnly, cookie.sameSite, cookie.path], [true, 'Strict', '/tools/ttft/v1']);
    await it.button('Signed in as: first start').click();
    await it.sees('May read and change all sites.');
    await page.keyboard.press('Escape');
  });

  await t.test(
    'what is no origin is refused beside its field, and the site is added by keyboard',
    async () => {
      await it.field('Name').fill('My Shop');
      for (const [typed, advice] of [
        ['my shop', /“my shop” is not an address/],
        ['htps://shop.example', /did you mean https/],
        ['https//shop.example', /Check the start/],
      ]) {
        await it.field('Address of its pages').fill(typed);
        await page.keyboard.press('Enter');
        assert.match(await it.mistakeIn('Address of its pages'), advice);
      }
      await it.field('Name').focus();
      await page.keyboard.press('Tab');
      await page.keyboard.type('shop.example\n');
      await it.sees('Waiting for the first turn');
    },
  );

  await t.test('the lines fit the kind of app, and say where they send turns', async () => {
    await it.sees(/<script async src="http.*\/ttft\.js" data-site="my-shop">/);
    await it.sees('which is not this page’s address');
    for (const [kind, lines] of [
      ['Next.js', /^npm install http.*\/ttft-[\d.]+tgz$/],
      ['Gradio', /demo\.launch\(head=TTFT_SNIPPET\)/],
      ['Chainlit', `custom_js_attributes = 'async data-site="my-shop"'`],
    ]) {
      await it.link(kind).click();
      await it.sees(lines);
    }
  });

  await t.test('a refused origin is allowed in one click, but a pattern is not offered', async () => {
    for (const Origin of [MARKUP, 'https://*.example']) {
      await collector.beacon('my-shop', [sample()], { Origin });
      await it.sees(Origin);
      assert.equal(await page.getByRole('button', { name: 'Allow' }).count(), 0);
    }
    const Origin = 'https://www.shop.example';
    await collector.beacon('my-shop', [sample()], { Origin });
    await it.button(`Allow ${Origin}`).click();
    await it.sees('Allowed now');
    assert.deepEqual((await collector.api('sites/my-shop')).origins, ['https://shop.example', Origin]);
  });

  await t.test('the first turn shows, with what is still unmeasured', async () => {
    const labels = {
      timezone: 'Asia/Tokyo',
      model: MARKUP,
      release: MARKUP,
      backend: MARKUP,
      trace_id: 'a/b',
      tags: { plan: MARKUP },
    };
    const turn = (ms) => sample({ age_ms: 9000 - ms, ttft_ms: ms, wait_ms: ms, e2e_ms: ms * 10, ...labels });
    await collector.beacon('my-shop', [turn(100)]);
    await it.sees('First token in 100 ms');
    const unmeasured = it.card('3. What is still unmeasured');
    await unmeasured.getByText('Server-Timing: headers').waitFor();
    await unmeasured
      .getByText('Measured: the first token, releases, the model, the backend and links')
      .waitFor();
    await collector.beacon('my-shop', [
      ...[200, 300, 400].map(turn),
      sample({ outcome: 'abandoned', timezone: 'Asia/Tokyo' }),
    ]);
    await it.link('Go to the overview').click();
    await it.sees(
      'People typically wait 200 ms for the first token, going by only 4 turns, but 1 of 5 failed or gave up.',
    );
  });

  await t.test('any metric by country, with the view in the address', async () => {
    await it.visit('Regions');
    assert.equal(await it.row('Japan'), '200 ms|400 ms|20.0%|5|100.0%');
    await it.pick('Metric', 'whole', 'Whole reply');
    await page.reload();
    assert.match(await it.row('Japan'), /^2 s\|4 s/);
    await page.goBack();
  });

  await t.test('a label that is markup stays text on every page, and filters by a click', async () => {
    await it.visit('Explore');
    await it.link(MARKUP).click();
    await it.button(`Model is ${MARKUP}`).waitFor();
    for (const name of ['Overview', 'Regions', 'Explore', 'Alerts', 'Settings', 'Turns']) {
      await it.visit(name);
      assert.equal(await page.locator('main img, [role=alert]').count(), 0, name);
    }
    assert.equal((await it.namesIn('Turns')).length, 4);
  });

  await t.test('settings change the headline, the objective and trace links', async () => {
    await it.visit('Settings');
    await it.field('Limit').fill('250');
    await it.button('Set objective').click();
    assert.match(await it.mistakeIn('Limit'), /with its unit/);
    await it.field('Limit').fill('0,25 s');
    await it.button('Set objective').click();
    await it.sees('First token at most 250 ms');
    await it.pick('Headline metric', 'whole', 'Whole reply');
    await it.field('Trace URL').fill('https://traces.example/{trace_id}');
    await it.field('Fields not stored').fill('colour');
    await it.button('Save').click();
    assert.equal(await it.mistakeIn('Fields not stored'), '"colour" is not a field that can be dropped.');
    await it.field('Fields not stored').fill('');
    await it.button('Save').click();
    await it.sees('Saved.');

    await it.visit('Overview');
    assert.match(
      await it.card('Headline').innerText(),
      /^Whole reply is typically 2 s.*Within objective\s+50\.0%/s,
    );
    await it.visit('Turns');
    await it.card('Table: Turns').getByRole('link').first().click();
    assert.equal(
      await page.getByRole('link', { name: 'Open trace' }).getAttribute('href'),
      'https://traces.example/a%2Fb',
    );
  });

  await t.test('an empty hour says when the latest turn was, and not to paste the tag', async () => {
    await it.go('from=2020-01-01T10:00Z&to=2020-01-01T11:00Z');
    await it.sees('There is no turn in this period. The latest was at');
    assert.equal(await page.locator('pre').count(), 0);
    await it.link('Show the day up to then').click();
    await it.sees('Whole reply is typically');
  });

  await t.test('a mistake in a link is said in plain words', async () => {
    for (const [query, said] of [
      ['since=soon', 'This period cannot be read. Choose another.'],
      ['metric=speed', 'There is no such metric. Choose another.'],
      ['where=colour:red', 'A filter or a grouping here is unknown. Take it out.'],
    ]) {
      await it.go(query);
      assert.equal(await page.getByRole('alert').innerText(), said);
    }
  });

  await t.test(
    'signing out removes the cookie, and the hint makes a token that can do it all again',
    async () => {
      await page.getByRole('button', { name: 'Signed in as' }).click();
      await it.button('Sign out').click();
      await it.sees('ttft token add --role admin');
      assert.deepEqual(await page.context().cookies(), []);
      await it.field('Token').fill('wrong');
      await page.keyboard.press('Enter');
      assert.match(await page.getByRole('alert').innerText(), /unknown or revoked/);
      await it.field('Token').fill(collector.signInLink);
      await page.keyboard.press('Enter');
      await it.button('Signed in as: first start').waitFor();
      assert.deepEqual(it.problems, []);
    },
  );
});

test('the dashboard of a demo that has an admin token of its own', async (t) => {
  const token = 'a+b/c^d|e{f}=0123456789';
  const demo = await new Machine(t).start('demo', '--admin-token', token);
  const { page } = await openPage(t);

  await t.test('a token with signs in it signs in, and the empty site leads to the chat', async () => {
    await page.goto(`${demo.url}/login#token=${token}`);
    const link = page.getByRole('link', { name: 'Open the demo chat' });
    assert.equal(await link.evaluate(({ href }) => href), `${demo.url}/demo`);
  });

  await t.test('the histogram says how many zeros it leaves out', async () => {
    await demo.beacon(
      'demo',
      [0, 0, 12].map((dns_ms) => sample({ dns_ms })),
    );
    await page.goto(`${demo.url}/?view=explore&metric=dns_ms`);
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
    await page.getByText('People typically wait 300 ms').waitFor();
    await sleep(3000);
    assert.equal(reports.filter((url) => /report\?.*by=none/.test(url)).length, 1);
  });
});
