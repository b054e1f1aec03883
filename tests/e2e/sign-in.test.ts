import assert from 'node:assert/strict';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { test } from 'node:test';
import AxeBuilder from '@axe-core/playwright';
import { openPage } from '../support/chromium';
import { ADMIN_TOKEN, Machine, until } from '../support/collector';
import { MARKUP } from '../support/dashboard';
import { freePort, listen } from '../support/loopback';
import { CLIENT, newKey, startProvider } from '../support/oidc';
import { selfSigned } from '../support/tls';

const PEOPLE = {
  ada: { email: 'ada@example.com', email_verified: true, groups: ['platform', 'chess'] },
  kim: { email: 'Kim@Example.com', email_verified: true, groups: ['shop-team'] },
  eve: { email: 'eve@example.com', email_verified: false, name: MARKUP, groups: ['guests'] },
};
const ALLOWED = 'group:platform=admin,group:shop-team=admin:shop,@example.com=read';

test('people sign in at a real provider, through HTTPS and a sub-path', async (t) => {
  const port = await freePort();
  const proxy = createServer(selfSigned(), (incoming, response) => {
    const { method, headers, url } = incoming;
    const onwards = request(
      { host: '127.0.0.1', port, method, headers, path: url.replace('/tools/ttft', '') },
      (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onwards.on('error', () => response.destroy()));
  });
  // Another host than the provider's, so that the browser treats the way back as cross-site.
  const home = `https://127.0.0.1:${await listen(t, proxy)}/tools/ttft`;
  const provider = await startProvider(t, `${home}/v1/oidc/callback`, PEOPLE);
  const machine = new Machine(t);
  machine.env = {
    SSL_CERT_FILE: provider.certificate,
    TTFT_LOG: 'debug',
    TTFT_ADMIN_TOKEN: ADMIN_TOKEN,
    TTFT_DASHBOARD_URL: home,
    TTFT_OIDC_CLIENT_SECRET: CLIENT.secret,
  };
  const start = (...flags: string[]) =>
    machine.start(
      'serve',
      '--listen',
      `${port}`,
      '--oidc-issuer',
      provider.issuer,
      '--oidc-client-id',
      CLIENT.id,
      ...flags,
    );
  let collector = await start('--oidc-allow', ALLOWED);
  for (const site of ['blog', 'shop']) await collector.addSite(site);

  const { page, problems } = await openPage(t, { ignoreHTTPSErrors: true });
  const context = page.context();
  // The provider's pages ask for a font.
  await context.route(/fonts\.googleapis/, (route) => route.abort());
  const single = page.getByRole('link', { name: 'Sign in with single sign-on' });
  const signedIn = (name: string) =>
    page.getByRole('button', { name: 'Signed in as' }).getByText(name).waitFor();
  const refusal = () => page.getByRole('alert').innerText();
  const ask = (path: string, method = 'GET') =>
    page.evaluate(
      async ([url, method]) =>
        (
          await fetch(url, {
            method,
            body: method === 'GET' ? undefined : '{}',
            headers: { 'X-Requested-With': 'test' },
          })
        ).status,
      [`${home}/v1/${path}`, method],
    );
  async function logIn(login: string, tab = page): Promise<void> {
    await tab.locator('[name=login]').fill(login);
    await tab.locator('[name=password]').fill('any');
    await tab.getByRole('button', { name: 'Sign-in' }).click();
    await tab.getByRole('button', { name: 'Continue' }).click();
  }
  async function signIn(login: string, query = ''): Promise<void> {
    await context.clearCookies();
    await page.goto(`${home}/${query}`);
    await single.click();
    await logIn(login);
  }

  await t.test('a link leads through the provider to its own page, with rights site by site', async () => {
    await signIn('kim', '?site=shop&view=settings');
    await signedIn('Kim@Example.com');
    assert.equal(page.url(), `${home}/?site=shop&view=settings`);
    await page.getByRole('button', { name: 'Add token' }).waitFor();
    const statuses = [
      ask('sites/blog'),
      ask('sites/blog', 'PATCH'),
      ask('sites/shop', 'PATCH'),
      ask('sessions'),
    ];
    assert.deepEqual(await Promise.all(statuses), [200, 403, 200, 403]);
    const cookies = (await context.cookies()).filter(({ name }) => name.includes('ttft'));
    assert.deepEqual(
      cookies.map((it) => [it.httpOnly, it.secure, it.sameSite, it.path]),
      [[true, true, 'Strict', '/tools/ttft/v1']],
    );
    await page.goto(`${home}/?site=blog&view=settings`);
    await page.getByText('Changing settings and tokens needs an admin.').waitFor();

    await page.getByRole('button', { name: 'Signed in as' }).click();
    await page.getByRole('button', { name: 'Sign out' }).click();
    await single.waitFor();
    await context.addCookies(cookies);
    assert.equal(await ask('sites'), 401);
  });

  await t.test('someone who is not listed is told why', async () => {
    await signIn('eve');
    const told = await refusal();
    assert.ok(told.includes(`${MARKUP} (eve)`), told);
    assert.match(
      told,
      /not verified your address eve@example.com, and none of your groups is listed \(guests\)/,
    );
    assert.deepEqual((await new AxeBuilder({ page }).analyze()).violations, []);
    assert.equal(await ask('sites'), 401);
    await page.getByRole('link', { name: 'Use another account' }).click();
    await page.getByText('[ Cancel ]').click();
    assert.match(await refusal(), /the provider said no: access_denied/);
  });

  await t.test('a session that is ended keeps its page, and the audit log names the person', async () => {
    await signIn('ada', '?site=shop&view=settings');
    await page.getByLabel('Days to keep turns').fill('120');
    await page.getByRole('region', { name: 'Signed in', exact: true }).getByText('group:platform').waitFor();
    assert.doesNotMatch(await machine.ttft('session', 'list'), /chess/);
    await machine.ttft('session', 'end', 'Ada@example.com');
    const [tab] = await Promise.all([context.waitForEvent('page'), single.click()]);
    await tab.getByRole('button', { name: 'Signed in as' }).waitFor();
    await tab.close();
    await page.evaluate('dispatchEvent(new Event("visibilitychange"))');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await page.getByRole('button', { name: 'Save', exact: true }).click();
    await page.getByText(/Changed retention_days from 90 to 120ada@example.com · shop/).waitFor();
    assert.match(await machine.ttft('audit'), /collector[ -]+ended a session of ada@example.com/);
  });

  // The provider now knows ada, and sends her straight back.
  async function again(query = ''): Promise<void> {
    await context.clearCookies({ name: /ttft/ });
    await page.goto(`${home}/v1/oidc/start${query}`);
  }
  const sessions = async () => (await collector.api('sessions')).sessions.length;

  await t.test('a token that is wrong in any way lets nobody in', async () => {
    const before = await sessions();
    for (const [spoil, cause] of [
      [{ claims: { iss: 'https://other.example' } }, /Invalid issuer/],
      [{ claims: { aud: 'another' } }, /Invalid audiences/],
      [{ claims: { aud: ['ttft', 'another'], azp: 'another' } }, /issued to another client/],
      [{ claims: { nonce: 'another' } }, /Invalid nonce/],
      [{ claims: { nonce: undefined } }, /Invalid nonce/],
      [{ claims: { exp: Math.floor(Date.now() / 1000) - 60 } }, /Expired/],
      [{ key: newKey() }, /No matching key/],
      [{ key: { privateKey: newKey().privateKey } }, /not valid: Crypto error/],
    ] as const) {
      provider.spoil = spoil;
      await again();
      assert.match(await refusal(), cause);
    }
    assert.equal(await sessions(), before);
    provider.spoil = {};
    await again();
    await signedIn('ada@example.com');
    provider.spoil = undefined;
  });

  await t.test('an answer counts once, and only in the browser that asked', async () => {
    const follow = async (url: string) =>
      (await context.request.get(url, { maxRedirects: 0 })).headers().location;
    await context.clearCookies({ name: /ttft/ });
    const answer = await follow(await follow(`${home}/v1/oidc/start`));
    const attempt = (await context.cookies()).filter(({ name }) => name.startsWith('__Host-ttft'));
    await page.goto(answer.replace('state=', 'state=x'));
    assert.match(await refusal(), /its state is unknown/);
    await context.clearCookies({ name: /ttft/ });
    await page.goto(answer);
    assert.match(await refusal(), /its state is unknown/);
    for (const [url, cause] of [
      [answer.replace('iss=', 'iss=x'), /from another issuer/],
      [answer, undefined],
      [answer, /did not take the code: .*invalid_grant/],
    ] as const) {
      await context.addCookies(attempt);
      await page.goto(url);
      if (cause) assert.match(await refusal(), cause);
      else await signedIn('ada@example.com');
    }
  });

  await t.test('it returns to no other host', async () => {
    for (const address of [
      'https://other.example/tools/ttft/',
      '//other.example',
      '/\\other.example',
      'javascript:1',
      '../',
    ]) {
      const url = `${collector.url}/v1/oidc/start?${new URLSearchParams({ return_to: address })}`;
      const answer = await fetch(url, { redirect: 'manual' });
      assert.deepEqual(
        [answer.status, /not this dashboard's/.test(await answer.text())],
        [400, true],
        address,
      );
    }
  });

  await t.test('a new key is known at once', async () => {
    provider.rotate();
    await signIn('ada');
    await signedIn('ada@example.com');
  });

  await t.test('a session outlasts a restart, has today’s rights, and expires', async () => {
    await collector.stop('SIGTERM');
    const log = collector.run.stderr;
    collector = await start('--oidc-allow', '@example.com=read', '--oidc-session', '3s');
    assert.deepEqual([await ask('sites'), await ask('tokens')], [200, 403]);
    const [{ value: secret }] = (await context.cookies()).filter(({ name }) =>
      name.startsWith('ttft_session'),
    );
    for (const hidden of [secret, 'hush'])
      assert.ok(!(log + (await machine.ttft('audit'))).includes(hidden), hidden);

    const follow = async (url: string) => (await context.request.get(url, { maxRedirects: 0 })).headers();
    const { 'set-cookie': set } = await follow(
      (await follow((await follow(`${home}/v1/oidc/start`)).location)).location,
    );
    // Past the browser, which would forget the cookie by itself.
    const status = async (cookie: string) =>
      (await fetch(`${collector.url}/v1/sites`, { headers: { cookie } })).status;
    await until('its end', async () => (await status(set.match(/ttft_session[^;]+/)[0])) === 401);
    assert.equal(await status(`ttft_session=${secret}`), 200);
  });
  assert.deepEqual(problems, []);
});
