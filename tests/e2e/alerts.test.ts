import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { type TestContext, test } from 'node:test';
import AxeBuilder from '@axe-core/playwright';
import { Webhook } from 'standardwebhooks';
import { ADMIN_TOKEN, Machine, sample, until } from '../support/collector';
import { Dashboard, MARKUP } from '../support/dashboard';
import { freePort, listen } from '../support/loopback';

const SECRET_PATH = '/T000/hush-hush';
const newSecret = () => `whsec_${randomBytes(32).toString('base64')}`;
const errors = (model: string) => Array.from({ length: 40 }, () => sample({ outcome: 'error', model }));

async function receiver(t: TestContext) {
  const inbox = { status: 200, url: '', requests: [] as { headers: Record<string, string>; body: string }[] };
  const server = createServer(async (request, response) => {
    inbox.requests.push({ headers: request.headers as Record<string, string>, body: await text(request) });
    response.writeHead(inbox.status).end(request.url);
  });
  inbox.url = `http://127.0.0.1:${await listen(t, server)}${SECRET_PATH}`;
  return inbox;
}

test('a rule set on the command line sends a signed notice, whose retry survives a restart', async (t) => {
  const [machine, hook, chat] = [new Machine(t), await receiver(t), await receiver(t)];
  const secrets = [newSecret(), newSecret()];
  machine.env = {
    TTFT_LOG: 'debug',
    TTFT_ADMIN_TOKEN: ADMIN_TOKEN,
    TTFT_ALERT_WEBHOOK: `pager=${hook.url}?key=a`,
    TTFT_ALERT_SECRET: secrets.join(),
    TTFT_ALERT_SLACK: `${chat.url},dead=http://127.0.0.1:${await freePort()}${SECRET_PATH}`,
  };
  const first = await machine.start('serve', '--dashboard-url', 'ttft.example/');
  await first.addSite('shop');
  await first.beacon('shop', errors('big'));
  const rule = ['Error rate above 5%', '--by', 'model'];
  assert.match(
    await machine.ttft('alert', 'preview', ...rule),
    /model:big +breached +errors in the last 15m: 100%/,
  );

  hook.status = 500;
  await machine.ttft('alert', 'set', 'Failing', ...rule);
  const history = () => machine.ttft('alert', 'history');
  await until('the attempts', async () =>
    /dead: pending \(it cannot be reached.*pager: pending \(it answered 500.*slack: delivered/.test(
      await history(),
    ),
  );
  assert.equal(await first.stop('SIGTERM'), 0);
  hook.status = 200;
  const second = await machine.start('serve', '--dashboard-url', 'https://ttft.example');
  await until('the retry', async () => (await history()).includes('pager: delivered'));

  const { body, headers } = hook.requests[hook.requests.length - 1];
  assert.deepEqual(
    [headers['webhook-id'], body],
    [hook.requests[0].headers['webhook-id'], hook.requests[0].body],
  );
  for (const secret of secrets) assert.deepEqual(new Webhook(secret).verify(body, headers), JSON.parse(body));
  assert.throws(() => new Webhook(newSecret()).verify(body, headers));
  assert.match(JSON.parse(body).data.link, /^https:\/\/ttft\.example\/\?site=shop&where=model%3Abig&from=/);
  assert.equal(chat.requests.length, 1);
  assert.match(await machine.ttft('alert', 'list'), /failing +errors > 5% +model +15m +30 +all +1/);

  const failed = await machine.run(['alert', 'test', 'dead']);
  assert.equal(failed.code, 1);
  assert.match(failed.stderr, /dead did not take the test: it cannot be reached/);
  assert.match((await machine.run(['alert', 'remove', '..'])).stderr, /the name of a rule/);
  await machine.ttft('alert', 'remove', 'failing');
  await until('the end', () => chat.requests[1]?.body.includes('The rule was removed.'));

  const logs = [first, second].map(({ run }) => run.stdout + run.stderr);
  const shown = [...logs, failed.stderr, await history(), await machine.ttft('alert', 'destinations')].join();
  assert.match(shown, /pager did not take a notice/);
  for (const secret of ['hush-hush', ...secrets]) assert.ok(!shown.includes(secret), secret);
});

test('a faulty destination stops the start, and is not quoted', async (t) => {
  const machine = new Machine(t);
  const url = `http://127.0.0.1:1${SECRET_PATH}`;
  const cases: [string[], RegExp][] = [
    [['--alert-slack', `127.0.0.1${SECRET_PATH}`], /an http or https URL/],
    [['--alert-slack', `a=ftp://127.0.0.1${SECRET_PATH}`], /an http or https URL/],
    [['--alert-slack', url, '--alert-slack', url], /two destinations are called slack/],
    [['--alert-pagerduty', `pager=${url}`], /the integration key/],
    [['--alert-webhook', url], /needs an --alert-secret/],
    [['--alert-webhook', url, '--alert-secret', 'hush-hush'], /24 or more random bytes/],
  ];
  for (const [args, cause] of cases) {
    const { code, stderr } = await machine.run(['serve', '--listen', '0', ...args]);
    assert.match(stderr, cause);
    assert.deepEqual([code, stderr.includes('hush')], [2, false]);
  }
});

test('rules are managed in the dashboard, and a notice links back to it', async (t) => {
  const chat = await receiver(t);
  const collector = await new Machine(t).start('serve', '--alert-slack', `oncall=${chat.url}`);
  await collector.addSite('shop');
  const earlier = errors(MARKUP).map((turn) => ({ ...turn, age_ms: 120_000 }));
  await collector.beacon('shop', [...earlier, sample({ model: 'rare' })]);
  const it = await Dashboard.open(t, collector);
  const { page } = it;
  const click = (name: string) => it.button(name).click();
  const [firing, history] = [it.card('Firing now'), it.card('History')];
  await it.visit('Alerts');

  await click('Add a rule');
  await it.field('Name').fill('Failing turns');
  await it.field('Fire when').selectOption('Turns fail');
  for (const [limit, advice] of [
    ['five', /as a plain number/],
    ['500', /from 0 to 100/],
  ] as const) {
    await it.field('Limit').fill(limit);
    await click('Save rule');
    assert.match(await it.mistakeIn('Limit'), advice);
  }
  await it.field('Limit').fill('5');
  await it.pick('For each', 'mod', 'Model');
  await it.pick('Only for', 'cache!=semantic', 'Cache is not semantic');
  await it
    .card('In the last 30 days')
    .getByText(/would have fired once/)
    .waitFor();
  await click('Preview');
  await it.sees(`Past the limit Model ${MARKUP}`);
  await it.sees('Too few turns Model rare');
  await click('Save rule');
  await firing.getByText('Firing notice to oncall: delivered.').waitFor();
  await it.sees('Firing for 1');
  assert.equal(await page.locator('main .card').first().getAttribute('aria-label'), 'Firing now');
  await it.visit('Overview');
  await it.card('Firing alerts').getByRole('link', { name: 'failing-turns' }).click();

  await click(`Mute failing-turns for Model ${MARKUP}`);
  await it.field('For').selectOption('Until…');
  await click('Mute');
  assert.match(await it.mistakeIn('Until'), /a time to come/);
  await it.field('For').selectOption('A day');
  await click('Mute');
  await firing.getByText(/^Muted until/).waitFor();
  await click('Unmute');
  await it.card('Muted').waitFor({ state: 'detached' });
  await it
    .card('Error budget')
    .getByText(/^Too few turns to tell/)
    .waitFor();

  chat.status = 404;
  await click('Send a test');
  assert.match(await page.getByRole('alert').innerText(), /it answered 404/);
  await click('Edit failing-turns');
  await it.field('Tell').selectOption('oncall');
  await click('Save rule');
  await it.sees('Tells oncall');
  const { alerts } = await collector.api('sites/shop/alerts');
  assert.deepEqual([alerts.length, alerts[0].reason], [1, null]);

  await click('Right now');
  await click('Edit failing-turns');
  await it.sees('Past the limit');
  for (const [colorScheme, width] of [
    ['light', 1280],
    ['dark', 360],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    assert.deepEqual((await new AxeBuilder({ page }).analyze()).violations, []);
    assert.equal(await page.evaluate('document.documentElement.scrollWidth'), width);
  }

  await click('Send a weekly summary');
  await it.sees('Gets a summary each Monday at 09:00, UTC.');
  await click('Remove failing-turns');
  await click('Remove');
  await history.getByText('Closed: rule removed').waitFor();
  await history.getByText(/End notice to oncall: still trying .* it answered 404/).waitFor();
  const [, link] = JSON.parse(chat.requests[0].body).text.match(/<(http[^|]+)\|/);
  await page.goto(link.replaceAll('&amp;', '&'));
  await it.sees(`Model is ${MARKUP}`);
  await it.sees('Every turn failed');

  const { token } = await collector.api('tokens', { method: 'POST', body: { role: 'read' } });
  await page.goto(`${collector.url}/login#token=${token}`);
  await it.visit('Alerts');
  await history.getByText('failing-turns').waitFor();
  assert.equal(await page.getByRole('main').getByRole('button').count(), 0);
  assert.deepEqual(it.problems, []);
});

test('links lead to the dashboard, also where the public address serves only the probe', async (t) => {
  const [machine, chat] = [new Machine(t), await receiver(t)];
  machine.env = { TTFT_ADMIN_TOKEN: ADMIN_TOKEN, TTFT_ALERT_SLACK: `chat=${chat.url}` };
  for (const [flags, expected] of [
    ['--public-url https://ttft.example', 'https://ttft.example'],
    ['--public-url https://shop.example/ttft'],
    ['--public-url https://ttft.example --ingest-listen 0'],
    [
      '--public-url shop.example/ttft --dashboard-url shop.example/tools/ttft/',
      'https://shop.example/tools/ttft',
    ],
  ]) {
    const collector = await machine.start('serve', ...flags.split(' '));
    await collector.addSite('shop').catch(() => {});
    await machine.ttft('alert', 'test', 'chat');
    assert.ok(chat.requests.pop().body.includes(`<${expected ?? collector.url}/?site=shop`), flags);
    await collector.stop('SIGTERM');
  }
});
