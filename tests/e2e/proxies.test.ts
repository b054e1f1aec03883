// The snippets of deploy/ that put the probe under an app's own domain, each in its real server.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type RequestOptions, request } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type TestContext, test } from 'node:test';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { measureTurn, sendMessage, startChatApp, tagIn } from '../support/chat-app';
import { openPage } from '../support/chromium';
import { ADMIN_TOKEN, Machine, ROOT, sample } from '../support/collector';
import { freePort, listen } from '../support/loopback';
import { run, scratchFolder, serve } from '../support/programs';
import { shipped, startCaddy, startNginx } from '../support/proxies';

const PATH = '/own/choice/';
const WASM_NAME = /ttft-(\w+)\.wasm/;
const USER = '127.0.0.9';
// A university's address. It is only ever text in a header.
const GERMANY = '129.187.255.1';

type Start = (t: TestContext, collectorUrl: string, app: { url: string; tag: string }) => Promise<string>;

const nginx: Start = (t, collectorUrl, app) =>
  startNginx(
    t,
    `location ~* \\.js$ { return 410; }
     location / { proxy_pass ${app.url}; }
     ${shipped('nginx.conf', collectorUrl, PATH)}`,
  );

const caddy: Start = async (t, collectorUrl, app) => {
  const port = await freePort();
  const site = `handle {\nreverse_proxy ${app.url}\n}\n${shipped('Caddyfile', collectorUrl, PATH)}`;
  await startCaddy(t, port, `http://127.0.0.1:${port} {\n${site}}\n`);
  return `http://127.0.0.1:${port}`;
};

const nextJs: Start = async (t, collectorUrl, app) => {
  // Beside node_modules, since the bundler follows no link out of its project.
  const cwd = scratchFolder(join(ROOT, 'tests/next-app-'));
  cpSync(join(ROOT, 'tests/support/next-app'), cwd, { recursive: true });
  cpSync(join(ROOT, 'deploy/nextjs/route.ts'), join(cwd, 'app', PATH, '[...path]/route.ts'));
  const [, STUB, PROBE_URL] = app.tag.match(/<script>(.*?)<\/script>.*src="https?:..[^/]+(.*?)"/s) ?? [];
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1', STUB, PROBE_URL, CHAT_URL: app.url };
  const [next, port] = [join(ROOT, 'tests/node_modules/.bin/next'), await freePort()];
  await run(next, ['build'], { cwd, env });
  await serve(t, port, [next, 'start', '--hostname', '127.0.0.1', '--port', `${port}`], {
    cwd,
    env: { ...env, TTFT_URL: collectorUrl },
  });
  return `http://127.0.0.1:${port}`;
};

/** Stands before the collector, and keeps every request that reaches it. */
async function startTap(t: TestContext, collectorUrl: string) {
  const seen: IncomingMessage[] = [];
  const server = createServer((incoming, response) => {
    const { method, headers, url: path } = incoming;
    seen.push(incoming);
    const outgoing = request(collectorUrl, { method, headers, path }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 500, answer.headers)),
    );
    incoming.pipe(outgoing.on('error', () => response.destroy()));
  });
  return { seen, url: `http://127.0.0.1:${await listen(t, server)}` };
}

/** Unlike `fetch`, it neither tidies the path nor unpacks the body. */
async function ask(origin: string, path: string, options: RequestOptions = {}, body = '') {
  const asked = request(origin, { path: PATH + path, localAddress: USER, agent: false, ...options });
  const [answer]: IncomingMessage[] = await once(asked.end(body), 'response');
  return { status: answer.statusCode, headers: answer.headers, body: await buffer(answer) };
}

async function tryProxy(t: TestContext, start: Start, isBehindCloudflare = false) {
  const machine = new Machine(t);
  machine.env = { TTFT_ADMIN_TOKEN: ADMIN_TOKEN, ...(isBehindCloudflare && { TTFT_CDN: 'cloudflare' }) };
  const flags = ['--trusted-proxy', '127.0.0.1', '--public-url', `https://app.example${PATH}`];
  const collector = await machine.start('serve', ...flags);
  const [tap, app] = [await startTap(t, collector.url), await startChatApp(t)];
  app.tag = tagIn(await machine.ttft('site', 'add', 'shop'));
  const origin = await start(t, tap.url, app);
  app.tag = app.tag.replace('https://app.example', origin);
  await machine.ttft('site', 'set', 'shop', '--origin', origin);
  const beacon = (headers: Record<string, string>, sent = sample()) =>
    ask(
      origin,
      'v1/samples',
      { method: 'POST', headers },
      JSON.stringify({ v: 1, site: 'shop', samples: [sent] }),
    );
  const { page, problems } = await openPage(t, { extraHTTPHeaders: { Authorization: 'Basic c2VjcmV0' } });

  await t.test("a turn in Chromium is stored, and the app's credentials stay behind", async () => {
    await page.context().addCookies([{ name: 'session', value: 'secret', url: origin }]);
    const script = page.waitForRequest(`${origin}${PATH}ttft.js`);
    await measureTurn(page, origin, collector);
    assert.equal(await (await script).headerValue('cookie'), 'session=secret');
    assert.equal((await beacon({ Cookie: 'session=secret' })).status, 200);
    assert.equal(tap.seen.length, 4);
    for (const { headers } of tap.seen) assert.ok(!headers.cookie && !headers.authorization);
  });

  await t.test("the collector gets the user's address and the page's origin", async () => {
    const sent = sample({ timezone: 'America/Sao_Paulo' });
    await beacon({ 'X-Forwarded-For': GERMANY, 'CF-Connecting-IP': GERMANY }, sent);
    const { samples } = await collector.api('sites/shop/samples');
    // Only Cloudflare's word counts for an address. A user's own is a forgery.
    assert.equal(samples.find(({ id }) => id === sent.id).country, isBehindCloudflare ? 'DE' : 'BR');
    if (isBehindCloudflare) {
      const place = { 'cf-ipcountry': 'FR', 'cf-region': 'Brittany', 'cf-ipcity': 'Brest' };
      await beacon(place);
      assert.match(await collector.api('sites/shop/samples?format=csv'), /FR,Brittany,Brest/);
    } else assert.equal(String(tap.seen.at(-1)?.headers['x-forwarded-for']).split(', ').at(-1), USER);
    assert.equal((await beacon({ Origin: 'https://other.example' })).status, 403);
  });

  await t.test('the files are compressed, and a loader gets its own wasm or none', async () => {
    const headers = { 'Accept-Encoding': 'gzip, deflate, br' };
    // Next.js unpacks what it relays, and has only gzip to pack it with.
    const [coding, unpack] = start === nextJs ? ['gzip', gunzipSync] : ['br', brotliDecompressSync];
    const loader = await ask(origin, 'ttft.js', { headers });
    assert.deepEqual(unpack(loader.body), readFileSync(join(ROOT, 'web/loader/generated/ttft.js')));
    assert.equal(loader.headers['cache-control'], 'public, max-age=300');
    const again = await ask(origin, 'ttft.js', {
      headers: { ...headers, 'If-None-Match': loader.headers.etag },
    });
    assert.equal(again.status, 304);

    const [name, hash] = String(unpack(loader.body)).match(WASM_NAME) ?? assert.fail();
    const wasm = await ask(origin, name, { headers });
    assert.equal(createHash('sha256').update(unpack(wasm.body)).digest('hex').slice(0, 12), hash);
    assert.deepEqual(
      [wasm.headers['content-type'], wasm.headers['content-encoding'], wasm.headers['cache-control']],
      ['application/wasm', coding, 'public, max-age=31536000, immutable'],
    );
    assert.deepEqual((await ask(origin, name)).body, unpack(wasm.body));
    const gzipped = await ask(origin, name, { headers: { 'Accept-Encoding': 'br;q=0, gzip' } });
    assert.deepEqual(gunzipSync(gzipped.body), unpack(wasm.body));
    const other = await ask(origin, 'ttft-0123456789ab.wasm');
    assert.deepEqual([other.status, other.headers['cache-control']], [404, 'no-store']);
  });

  const preflights = {
    skip: start === nextJs && "Next.js answers them itself, and serves only the app's own pages",
  };
  await t.test("another origin's preflight gets the collector's answer", preflights, async () => {
    const asked = { Origin: 'https://chat.example', 'Access-Control-Request-Headers': 'sentry-trace' };
    for (const path of ['v1/samples', 'ttft-897cc858b562.wasm']) {
      const { status, headers } = await ask(origin, path, { method: 'OPTIONS', headers: asked });
      assert.deepEqual(
        [status, headers['access-control-allow-origin'], headers['access-control-allow-headers']],
        [200, asked.Origin, 'sentry-trace'],
      );
    }
  });

  await t.test('nothing else reaches the collector', async () => {
    tap.seen.length = 0;
    const routes = ['', 'login', 'metrics', 'readyz', 'openapi.json', 'assets/main.js', 'v1/sites'];
    const detours = [
      'v1/samples/../sites',
      'v1/samples%2F..%2Fsites',
      'ttft.js/%2e%2e/metrics',
      'ttft.js%3F',
    ];
    for (const path of [...routes, ...detours]) {
      for (const method of ['GET', 'POST']) {
        const { status } = await ask(origin, path, {
          method,
          headers: { Authorization: `Bearer ${ADMIN_TOKEN}` },
        });
        // Next.js redirects a path that ends in a slash.
        assert.ok(status === 404 || status === 308, `${method} ${path}: ${status}`);
      }
    }
    assert.deepEqual(
      tap.seen.map(({ url }) => url),
      [],
    );
  });

  const limit = { skip: start === caddy && 'Caddy streams a body, and leaves its limit to the collector' };
  await t.test('nor does a beacon that is too large', limit, async () => {
    tap.seen.length = 0;
    const { status } = await ask(origin, 'v1/samples', { method: 'POST' }, ' '.repeat(64 * 1024 + 1));
    assert.deepEqual([status, tap.seen.length], [413, 0]);
  });

  await t.test('without the collector, the chat works and beacons are told to try again', async () => {
    await collector.stop('SIGTERM');
    await sendMessage(page, origin);
    assert.equal((await beacon({})).status, 502);
    assert.deepEqual(problems, []);
  });
}

test('nginx', (t) => tryProxy(t, nginx));
test('Caddy', (t) => tryProxy(t, caddy));
test("Next.js, given Cloudflare's headers", (t) => tryProxy(t, nextJs, true));

test('nginx asks the next collector for a wasm that one of another version lacks', async (t) => {
  const collector = await new Machine(t).start('serve');
  const otherVersion = await listen(
    t,
    createServer((_, response) => response.writeHead(404).end()),
  );
  const upstream = `upstream ttft_collectors { server 127.0.0.1:${otherVersion}; server ${new URL(collector.url).host}; }`;
  const origin = await startNginx(t, shipped('nginx.conf', 'http://ttft_collectors', PATH), upstream);
  const [wasm] = (await (await fetch(`${collector.url}/ttft.js`)).text()).match(WASM_NAME) ?? assert.fail();
  for (let turn = 0; turn < 2; turn++) assert.equal((await ask(origin, wasm)).status, 200);
});
