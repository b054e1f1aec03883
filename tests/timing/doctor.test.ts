import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { createBrotliCompress } from 'node:zlib';
import { Machine } from '../support/collector';
import { assertAtLeast, result } from '../support/lab';
import { freePort } from '../support/loopback';
import { type Call, serveModel } from '../support/model';
import { behindNginx } from '../support/proxies';
import { DONE, play, ROLE, repeat, STOP, say, sse, usage } from '../support/replies';
import { slowTls } from '../support/tls';

const PAGE = 'https://shop.example';
const STEADY = [ROLE, 200, ...repeat(30, say('word '), 25), STOP, usage(20, 30), DONE];
const CORS = { 'Access-Control-Allow-Origin': '*', 'Access-Control-Allow-Headers': '*' };
const TOLD = `headers;dur=0, queue;dur=5, retrieval;dur=30, tokenize;dur=2, prefill;dur=90, inflight;desc=3, backend;desc=fra, cache;desc=miss`;

async function healthy({ request, response }: Call) {
  if (request.method === 'POST')
    return play(response, STEADY, { ...CORS, 'Timing-Allow-Origin': PAGE, 'Server-Timing': TOLD });
  await sleep(100);
  response.writeHead(204, { ...CORS, 'Access-Control-Max-Age': '7200' }).end();
}

type Diagnosis = { checks: { name: string; level: string; finding: string; fix: string }[] };
const faults = ({ checks }: Diagnosis) =>
  Object.fromEntries(checks.filter(({ level }) => level !== 'ok').map(({ name, level }) => [name, level]));
const advice = ({ checks }: Diagnosis) => checks.map(({ finding, fix }) => `${finding} ${fix}`).join('\n');

test('a healthy endpoint behind TLS passes every check, and each phase is timed', async (t) => {
  const machine = new Machine(t);
  const tls = slowTls(150);
  const { port, calls } = await serveModel(t, healthy, tls.create);
  const command = `doctor https://localhost:${port}/chat --model m --origin ${PAGE}/help`;
  assert.match(advice(await result(machine, command)), /TLS error: invalid peer certificate.*SSL_CERT_FILE/);

  machine.env = { SSL_CERT_FILE: tls.certificate, TTFT_API_KEY: 'the-key' };
  const found = await result(machine, command);
  assert.deepEqual([found.code, faults(found), found.checks.length], [0, {}, 9]);
  assert.deepEqual(
    [found.format, found.model, found.buffered, found.prefill_ms],
    ['openai-chat', 'test-model', false, 90],
  );
  const { dns_ms, connect_ms, tls_ms, setup_ms, wait_ms, first_byte_ms, first_token_ms } = found;
  for (const [phase, least] of [
    [dns_ms, 0],
    [connect_ms, 0],
    [tls_ms, 150],
    [found.preflight_ms, 100],
    [setup_ms, found.preflight_ms],
    [wait_ms, 200],
  ])
    assertAtLeast(phase, least);
  assert.ok(Math.abs(dns_ms + connect_ms + tls_ms + setup_ms + wait_ms - first_token_ms) < 0.01);
  assert.ok(first_token_ms - wait_ms <= first_byte_ms && first_byte_ms <= first_token_ms);

  const [preflight, chat] = calls.map(({ request }) => request.headers);
  assert.equal(calls.length, 2);
  assert.deepEqual(
    [preflight.authorization, chat.authorization, chat.origin],
    [undefined, 'Bearer the-key', PAGE],
  );
  assert.match(`${chat['user-agent']} ${chat['accept-encoding']}`, /^Mozilla.* gzip, deflate, br, zstd$/);
});

test('an uncached preflight and missing headers are each reported with the fix', async (t) => {
  const machine = new Machine(t);
  const { url, origin } = await serveModel(t, ({ request, response }) =>
    play(response, request.method === 'POST' ? [...repeat(20, say('word '), 25), DONE] : [], CORS),
  );
  const found = await result(machine, `doctor ${url}`);
  const notes = { server_timing: 'note', usage: 'note' };
  assert.deepEqual(faults(found), { preflight: 'warn', timing_allow_origin: 'warn', ...notes });
  assert.deepEqual([found.code, found.dns_ms, found.tls_ms, found.tpot_ms], [0, null, null, null]);
  assert.deepEqual(faults(await result(machine, `doctor ${url} --origin ${origin}`)), notes);
  const printed = await machine.ttft('doctor', url);
  for (const fix of [
    'Access-Control-Max-Age: 7200',
    'Timing-Allow-Origin: \\*',
    'Server-Timing: headers;dur',
  ])
    assert.match(printed, new RegExp(`Fix: .*${fix}`));
});

for (const [directives, expected] of [
  ['proxy_buffering on;', { buffering: 'fail' }],
  ['gzip on; gzip_types *;', { buffering: 'fail', compression: 'warn' }],
  ['proxy_buffering off;', {}],
  ['gzip on; gzip_types *; proxy_buffering off;', {}],
] as const) {
  test(`behind nginx with ${directives}`, async (t) => {
    const { origin } = await serveModel(t, healthy);
    const proxy = await behindNginx(t, origin, directives);
    const found = await result(new Machine(t), `doctor ${proxy}/chat --origin ${PAGE}`);
    const isBuffered = 'buffering' in expected;
    assert.deepEqual([faults(found), found.buffered, found.code], [expected, isBuffered, Number(isBuffered)]);
    assert.deepEqual([found.output_tokens, found.tpot_ms === null], [30, isBuffered]);
    assert.equal(/gzip/.test(advice(found)), directives.includes('gzip'));
  });
}

test('the header that the fix names does stop nginx buffering', async (t) => {
  const { origin } = await serveModel(t, ({ response }) =>
    play(response, STEADY, { 'X-Accel-Buffering': 'no' }),
  );
  const proxy = await behindNginx(t, origin, 'gzip on; gzip_types *;');
  assert.equal((await result(new Machine(t), `doctor ${proxy} --origin ${proxy}`)).buffered, false);
});

test('Brotli that is flushed keeps the time of each token', async (t) => {
  const { url, origin } = await serveModel(t, async ({ response }) => {
    const brotli = createBrotliCompress();
    brotli.pipe(response.writeHead(200, { 'Content-Type': 'text/event-stream', 'Content-Encoding': 'br' }));
    for (const step of STEADY) {
      if (typeof step === 'number') await sleep(step);
      else brotli.write(step, () => brotli.flush());
    }
    brotli.end();
  });
  const found = await result(new Machine(t), `doctor ${url} --origin ${origin}`);
  assert.deepEqual([found.buffered, found.output_tokens], [false, 30]);
});

test("an app's own route gets its own body and headers, whatever it streams", async (t) => {
  const machine = new Machine(t);
  const file = join(machine.home, 'question.json');
  writeFileSync(file, '\ufeff{"question": "Grüß"}', 'utf16le');
  const sdk = sse({ type: 'text-delta', id: '0', delta: 'word ' });
  for (const [steps, format, buffered, formatLevel] of [
    [[sse({ type: 'start' }), ...repeat(20, sdk, 25)], 'vercel-ui', false, undefined],
    [repeat(20, 'Some words ', 25), 'text', false, 'warn'],
    [repeat(20, sse({ piece: 'word ' }), 25), null, false, 'warn'],
    [[sse({ piece: 'word ' }).repeat(20)], null, true, 'warn'],
  ] as const) {
    const { origin, calls } = await serveModel(t, ({ request, response }) =>
      request.method === 'POST' ? play(response, [...steps]) : response.writeHead(405).end(),
    );
    const found = await result(machine, `doctor ${origin}/api/ask --body @${file}`, '-H', 'Cookie: sid=1');
    const { cors, format: level } = faults(found);
    assert.deepEqual([found.format, found.buffered, level, cors], [format, buffered, formatLevel, 'note']);
    // A server that refuses other origins is asked as its own page would ask.
    const { request, body } = calls[1];
    assert.deepEqual(
      [request.headers.cookie, request.headers.origin, body],
      ['sid=1', origin, '{"question": "Grüß"}'],
    );
  }
});

test('a request that fails says why, and no secret or escape code reaches the terminal', async (t) => {
  const machine = new Machine(t);
  machine.env = { TTFT_API_KEY: 'sk-secret-0123456789' };
  const whole = JSON.stringify({ choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }] });
  const cases: [RegExp, (call: Call) => unknown][] = [
    [
      /status 401.*\[hidden\]/,
      ({ request, response }) =>
        response
          .writeHead(401)
          .end(`\x1b[2J${request.url} ${request.headers.authorization} ${request.headers['api-key']}`),
    ],
    [
      /status 307: moved to \/elsewhere/,
      ({ response }) => response.writeHead(307, { Location: '/elsewhere' }).end(),
    ],
    [
      /error in the reply.*overloaded/,
      ({ response }) => play(response, [ROLE, sse({ error: { message: 'overloaded' } }), DONE]),
    ],
    [
      /without a token: <html>Sign in/,
      ({ response }) => play(response, ['<html>Sign in'], { 'Content-Type': 'text/html' }),
    ],
    [/not streamed/, ({ response }) => response.setHeader('Content-Type', 'application/json').end(whole)],
    [/a timeout/, ({ response }) => play(response, [ROLE, 60_000])],
  ];
  for (const [reason, answer] of cases) {
    const { url, origin, calls } = await serveModel(t, answer);
    const flags = ['--origin', origin, '--timeout', '3', '-H', 'Api-Key: az-secret-9876543210'];
    const { code, stdout, stderr } = await machine.run(['doctor', `${url}?key=q-secret-55555`, ...flags]);
    assert.match(stdout, reason);
    assert.deepEqual(
      [code, calls.length, /secret/.test(stdout + stderr), stdout.includes('\x1b')],
      [1, 1, false, false],
    );
  }
  const closed = await result(machine, `doctor 127.0.0.1:${await freePort()}`);
  assert.deepEqual([closed.code, closed.status, closed.first_byte_ms, closed.e2e_ms], [1, null, null, null]);
  assert.match(advice(closed), /no connection: Connection refused/);
});
