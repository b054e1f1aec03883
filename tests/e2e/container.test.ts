// The image and Compose, as far as they go without a container engine.

import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { validate } from 'dockerfile-utils';
import { measureTurn, startChatApp, tagIn } from '../support/chat-app';
import { openPage } from '../support/chromium';
import { ADMIN_TOKEN, ROOT, sample, until } from '../support/collector';
import { CHROOT, DOCKERFILE, Image } from '../support/image';
import { freePort } from '../support/loopback';
import { emptyDatabase } from '../support/postgres';
import { needs, run, scratchFolder } from '../support/programs';
import { startCaddy } from '../support/proxies';

test('the Dockerfile passes its linter', () => {
  assert.deepEqual(validate(DOCKERFILE), []);
});

test(
  "the image's files are enough to serve, with DB-IP's countries and without root",
  needs(CHROOT),
  async (t) => {
    const image = await Image.assemble(t);
    await assert.rejects(image.start({}), /pass --database-url/);
    await assert.rejects(image.checkHealth(), /ttft serve/);

    const { tcpUrl } = await emptyDatabase(t);
    const collector = await image.start({ TTFT_DATABASE_URL: tcpUrl, TTFT_TRUSTED_PROXY: '127.0.0.1' });
    await image.checkHealth();
    assert.doesNotMatch(readFileSync(`/proc/${collector.run.child.pid}/status`, 'utf8'), /^Uid:\t0\t/m);
    await collector.addSite('shop');
    await collector.beacon('shop', [sample()], { 'X-Forwarded-For': '129.187.255.1' });
    assert.match(await image.ttft('report'), /^DE /m);
    assert.match(JSON.stringify(await collector.api('status')), /IP Geolocation by DB-IP/);
    assert.equal(await collector.stop('SIGTERM'), 0);
  },
);

test("the image has the binary's notices, and DB-IP's credit", async (t) => {
  const { root } = await Image.assemble(t);
  const notices = readFileSync(join(root, 'usr/share/doc/ttft/THIRD-PARTY-NOTICES'), 'utf8');
  assert.match(notices, /^tokio \d.*^preact \d.*IP Geolocation by DB-IP.*CC BY 4\.0/ms);
});

test(
  "Compose's collector and Caddy take a turn from Chromium over TLS",
  needs('docker-compose', CHROOT),
  async (t) => {
    const [cwd, port] = [scratchFolder(), await freePort()];
    cpSync(join(ROOT, 'deploy/compose/compose.yaml'), join(cwd, 'compose.yaml'));
    const configure = async (...settings: string[]) => {
      writeFileSync(join(cwd, '.env'), settings.join('\n'));
      return JSON.parse(await run('docker-compose', ['config', '--format', 'json'], { cwd })).services;
    };
    const settings = [
      `DOMAIN=localhost:${port}`,
      `TTFT_ADMIN_TOKEN=${ADMIN_TOKEN}`,
      'POSTGRES_PASSWORD=a/b@c',
    ];
    for (const missing of settings) {
      const others = settings.filter((setting) => setting !== missing);
      await assert.rejects(configure(...others), new RegExp(`${missing.split('=')[0]}.*set it in .env`));
    }
    const { caddy, ttft, postgres } = await configure(...settings);
    assert.deepEqual([ttft.ports, postgres.ports], [undefined, undefined]);
    assert.equal(ttft.environment.PGPASSWORD, postgres.environment.POSTGRES_PASSWORD);

    // Loopback stands in for Docker's networks.
    const [image, app] = [await Image.assemble(t), await startChatApp(t)];
    const collector = await image.start({
      ...ttft.environment,
      TTFT_DATABASE_URL: (await emptyDatabase(t)).tcpUrl,
    });
    const caddyfile = readFileSync(join(ROOT, 'deploy/compose/Caddyfile'), 'utf8');
    await startCaddy(t, port, caddyfile.replace('ttft:8787', new URL(collector.url).host), caddy.environment);
    app.tag = tagIn(await image.ttft('site', 'add', 'shop', '--origin', app.url));
    assert.ok(app.tag.includes(`https://localhost:${port}/ttft.js`));

    const { page, problems } = await openPage(t, { ignoreHTTPSErrors: true, timezoneId: 'Europe/Berlin' });
    await until('the certificate', () =>
      page.request.get(`https://localhost:${port}/readyz`).catch(() => false),
    );
    await measureTurn(page, app.url, collector);
    await page.goto(`https://localhost:${port}/login#token=${ADMIN_TOKEN}`);
    await page.getByRole('row', { name: 'Germany' }).waitFor();
    assert.deepEqual(problems, []);
  },
);
