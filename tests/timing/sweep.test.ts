// What a sweep measures.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Machine, until } from '../support/collector';
import { assertAtLeast, result } from '../support/lab';
import { type Call, serveModel } from '../support/model';
import { DONE, delta, play, ROLE, repeat, STOP, say, sse, usage } from '../support/replies';
import { slowTls } from '../support/tls';

const STEPS = [1, 4, 8, 16, 24, 32, 48];

for (const [name, queueMs, knee] of [
  ['queues past 16 in flight', (inflight: number) => 5 + 45 * Math.max(0, inflight - 16), 16],
  ['is flat', () => 5, null],
] as const) {
  test(`the knee of a server that ${name} is ${knee}`, async (t) => {
    // Replies last longer under load, which keeps the requests a second within what a busy machine can do.
    const { url, calls } = await serveModel(t, ({ response, inflight }) =>
      play(response, [ROLE, queueMs(inflight), say('Hi'), inflight * (4 + 4 * Math.random()), DONE]),
    );
    const found = await result(
      new Machine(t),
      `sweep ${url} --model m --concurrency ${STEPS} --requests 150`,
    );
    assert.equal(found.knee, knee, JSON.stringify(found.tiers.map((tier) => tier.first_token_ms)));
    assert.equal(found.tiers.length, STEPS.length);
    for (const [at, { concurrency, requests, errors, first_token_ms }] of found.tiers.entries()) {
      assert.deepEqual([concurrency, requests, errors, first_token_ms.measured], [STEPS[at], 150, 0, 150]);
      assertAtLeast(first_token_ms.p95, queueMs(concurrency - 4) - 1);
    }
    assert.deepEqual([found.code, Math.max(...calls.map(({ inflight }) => inflight))], [0, 48]);
  });
}

test('a role chunk is no token, reasoning is no answer, and an event is not one token', async (t) => {
  const thought = [ROLE, say(' '), 100, delta({ reasoning_content: 'Hm' }), 100];
  const { url } = await serveModel(t, ({ response, body }) => {
    const counts = JSON.parse(body).stream_options?.include_usage ? [usage(20, 101)] : [];
    return play(response, [...thought, ...repeat(10, say('ten tokens'), 30), STOP, ...counts, DONE]);
  });
  const machine = new Machine(t);
  const command = `sweep ${url} --model m --concurrency 8 --requests 8 --objective tokens_per_s>=1`;
  const [tier] = (await result(machine, command)).tiers;
  for (const [metric, least] of Object.entries({ first_token_ms: 100, first_answer_ms: 200, e2e_ms: 500 }))
    assertAtLeast(tier[metric].p50, least);
  // From the first token to the last is 370 ms: 3.7 for each token, and 37 for each event.
  assert.ok(tier.tpot_ms.p50 > 1 && tier.tpot_ms.p50 < tier.itl_ms.p50 / 2, JSON.stringify(tier));
  assert.ok(Math.abs(1000 / tier.tokens_per_s.p5 - tier.tpot_ms.p99) < 0.1);
  assert.deepEqual(
    [tier.goodput, tier.output_tokens.p50, tier.first_token_ms.too_few],
    [1, 101, ['p95', 'p99']],
  );

  const uncounted = await result(machine, command, '--extra', '{"stream_options": null}');
  const [{ tpot_ms, tokens_per_s, goodput, unjudged }] = uncounted.tiers;
  assert.deepEqual([tpot_ms.p50, tokens_per_s.p50, goodput, unjudged], [null, null, null, 8]);
  assert.match(uncounted.warnings.join(), /p95 needs 72, p99 needs 368.*no token count/);
});

test('every kind of failure is an error, also under status 200, and misses goodput', async (t) => {
  const answers: ((call: Call) => unknown)[] = [
    ({ response }) => play(response, [say('Hi'), DONE]),
    ({ response }) => play(response, [1200, say('Slow'), DONE]),
    ({ response }) => response.writeHead(429).end('Slow down'),
    ({ response }) => play(response, [say('Hi'), sse({ error: { message: 'Out of memory' } }), DONE]),
    ({ response }) => play(response, [ROLE, DONE]),
    ({ response }) => play(response, ['<html>Sign in']),
    ({ response }) => play(response, [say('Hi')]),
    ({ response }) => response.destroy(),
    ({ response }) => play(response, [ROLE, 60_000]),
  ];
  const { url, calls } = await serveModel(t, (call) => answers[call.index](call));
  const flags = '--concurrency 1 --requests 9 --warmup 0 --timeout 4';
  const [tier] = (await result(new Machine(t), `sweep ${url} --model m ${flags}`)).tiers;
  assert.deepEqual([calls.length, tier.errors, tier.goodput], [9, 7, 1 / 9]);
  assert.deepEqual([tier.first_token_ms.measured, tier.e2e_ms.measured], [4, 2]);
  assert.deepEqual(
    tier.failures.map(({ cause, count }) => `${count} ${cause}`),
    [
      '2 a reply without a token',
      '1 status 429',
      '1 an error in the reply',
      '1 a reply that was cut short',
      '1 a broken connection',
      '1 a timeout',
    ],
  );
  assert.equal(tier.failures[2].example, '{"error":{"message":"Out of memory"}}');
});

test('a step whose requests time out is past the knee, and the last to be run', async (t) => {
  const { url } = await serveModel(t, ({ response, index }) =>
    play(response, [index < 8 ? 0 : 60_000, say('Hi'), DONE]),
  );
  const flags = '--concurrency 1,8,16 --requests 8 --warmup 0 --timeout 3';
  const { knee, stopped, tiers } = await result(new Machine(t), `sweep ${url} --model m ${flags}`);
  assert.deepEqual([knee, stopped, tiers.length, tiers[1].first_token_ms.p50], [1, 'errors', 2, null]);
});

test('neither the warm-up nor a handshake is in the times', async (t) => {
  const machine = new Machine(t);
  const tls = slowTls(1000);
  machine.env = { SSL_CERT_FILE: tls.certificate };
  const { port, calls } = await serveModel(
    t,
    ({ response, index }) => play(response, [index < 2 ? 1000 : 0, say('Hi'), DONE], { Connection: 'close' }),
    tls.create,
  );
  const flags = '--concurrency 1 --requests 2';
  const {
    tiers: [tier],
    warnings,
  } = await result(machine, `sweep https://localhost:${port} --model m ${flags}`);
  assert.match(warnings.join(), /At concurrency 1, fewer were in flight/);
  assert.deepEqual([calls.length, tier.warmup.requests, tier.requests, tier.errors], [4, 2, 2, 0]);
  assertAtLeast(tier.warmup.slowest_first_token_ms, 1000);
  assert.ok(tier.first_token_ms.p99 < 1000, tier.first_token_ms.p99);
});

test('open-loop arrivals do not wait for a server that has stalled', async (t) => {
  const { url, calls } = await serveModel(t, async ({ response }) => {
    await until('every request has come', () => calls.length === 40);
    await play(response, [say('Hi'), DONE]);
  });
  const flags = '--rate 20 --requests 40 --warmup 0 --timeout 20';
  const [tier] = (await result(new Machine(t), `sweep ${url} --model m ${flags}`)).tiers;
  assert.deepEqual([tier.rate, tier.errors, calls[39].inflight], [20, 0, 40]);
  assertAtLeast(tier.first_token_ms.p99, 1700);
});

test('an open-loop request that leaves late is timed from when it was due', async (t) => {
  const machine = new Machine(t);
  const tls = slowTls(1500);
  machine.env = { SSL_CERT_FILE: tls.certificate };
  const { port } = await serveModel(t, ({ response }) => play(response, [say('Hi'), DONE]), tls.create);
  const found = await result(
    machine,
    `sweep https://localhost:${port} --model m --rate 100 --requests 5 --warmup 0`,
  );
  // Connecting starts half a second ahead.
  assertAtLeast(found.tiers[0].first_token_ms.p50, 1000);
  assert.match(found.warnings.join(), /At rate 100, requests left late/);
});
