// What a sweep sends, what it prints, and how it ends.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Machine, sample, until } from '../support/collector';
import { result } from '../support/lab';
import { type Call, serveModel } from '../support/model';
import { DONE, play, say, sse } from '../support/replies';

const KEY = 'sk-secret-0123456789';
const greet = ({ response }: Call) => play(response, [say('Hi'), DONE]);
const promptOf = ({ body }: Call): string[] => JSON.parse(body).messages[0].content.split('\n');

test('each step asks the same prompts of a file, and no two requests begin alike', async (t) => {
  const machine = new Machine(t);
  const file = join(machine.home, 'prompts.csv');
  writeFileSync(file, '\ufeffid;Prompt\r\n1;Red, or blue?\r\n\r\n2;Why?\r\n');
  const { origin, calls } = await serveModel(t, greet);
  await result(
    machine,
    `sweep ${origin}/v1 --model m --concurrency 1,2 --requests 2 --warmup 0 --prompts ${file}`,
  );
  const prompts = calls.map(promptOf);
  assert.equal(new Set(prompts.map(([mark]) => mark)).size, 4);
  for (const step of [prompts.slice(0, 2), prompts.slice(2)])
    assert.deepEqual(step.map(([, prompt]) => prompt).sort(), ['Red, or blue?', 'Why?']);
  assert.equal(calls[0].request.url, '/v1/chat/completions');
});

test("prompts take a site's sizes, and the site gets no sample", async (t) => {
  const machine = new Machine(t);
  const collector = await machine.start('serve');
  await collector.addSite('shop');
  const { url, calls } = await serveModel(t, greet);
  const command = `sweep ${url} --model m --concurrency 2 --requests 20 --warmup 0 --prompts-like shop`;
  assert.match((await machine.run(command.split(' '))).stderr, /no recent sample of shop tells the size/);

  await collector.beacon(
    'shop',
    [100, 100, 100, 3000].map((input_tokens) => sample({ input_tokens })),
  );
  assert.equal((await result(machine, command)).prompts, 'prompts sized like 4 of shop');
  const hundreds = calls.map((call) => Math.round(promptOf(call)[1].split(' ').length / 100));
  const count = (size: number) => hundreds.filter((one) => one === size).length;
  assert.ok(count(1) + count(30) === 20 && Math.abs(count(30) - 5) <= 1, `${hundreds}`);
  assert.equal((await collector.api('sites/shop/samples')).samples.length, 4);
});

test('the key goes to the server and nowhere else, however the server answers', async (t) => {
  const machine = new Machine(t);
  machine.env = { TTFT_API_KEY: `${KEY}\n`, TTFT_LOG: 'trace' };
  const elsewhere = await serveModel(t, greet);
  const cases: [RegExp, number, (call: Call) => unknown][] = [
    [
      /status 401: Bad key \[hidden\]\n.*TTFT_API_KEY/,
      1,
      ({ response }) => response.writeHead(401).end(`Bad key ${KEY}`),
    ],
    [
      /status 308.*\n.*not followed/,
      1,
      ({ response }) => response.writeHead(308, { Location: elsewhere.url }).end(),
    ],
    [
      /No credit for \[hidden\]/,
      4,
      ({ response }) => play(response, [sse({ error: `No credit for ${KEY}` })]),
    ],
  ];
  for (const [reason, requests, answer] of cases) {
    const { url, calls } = await serveModel(t, answer);
    const { code, stdout, stderr } = await machine.run(
      `sweep ${url} --model m --concurrency 1,2 --requests 2`.split(' '),
    );
    assert.match(stdout + stderr, reason);
    assert.doesNotMatch(stdout + stderr, /secret/);
    assert.deepEqual(
      [code, calls.length, calls[0].request.headers.authorization],
      [1, requests, `Bearer ${KEY}`],
    );
  }
  assert.equal(elsewhere.calls.length, 0);
  for (const command of ['sweep', 'doctor']) {
    const help = await machine.run([command, '--help'], { env: { TTFT_HEADER: `Api-Key: ${KEY}` } });
    assert.deepEqual([/TTFT_API_KEY/.test(help.stdout), /secret/.test(help.stdout)], [true, false]);
  }
  const mistyped = await machine.run(['doctor', elsewhere.url, '--header', `Api-Key ${KEY}`]);
  assert.deepEqual([mistyped.code, /secret/.test(mistyped.stderr)], [2, false]);
});

test('Ctrl-C and the time limit print what there is', async (t) => {
  const machine = new Machine(t);
  for (const stopped of ['interrupted', 'max_time']) {
    const { url, calls } = await serveModel(t, (call) =>
      call.index < 7 ? greet(call) : play(call.response, [60_000]),
    );
    const flags = `--concurrency 1,2,4 --requests 4 --warmup 0 --format json --max-time ${stopped === 'max_time' ? 4 : 60}`;
    const run = machine.spawn(`sweep ${url} --model m ${flags}`.split(' '));
    await until('the request that hangs', () => calls.length === 8);
    if (stopped === 'interrupted') run.child.kill('SIGINT');
    assert.equal(await run.exited, 3);
    const found = JSON.parse(run.stdout);
    assert.deepEqual([found.stopped, found.knee, calls.length], [stopped, null, 8]);
    assert.deepEqual(
      found.tiers.map(({ complete, errors }) => [complete, errors]),
      [
        [true, 0],
        [false, 0],
      ],
    );
  }
});

test('the terminal gets progress, tables and a chart, and a spreadsheet a row for each step', async (t) => {
  const machine = new Machine(t);
  const { url } = await serveModel(t, ({ response, index }) =>
    play(response, [index % 16 < 8 ? 0 : 1200, say('Hi'), DONE]),
  );
  const command = `sweep ${url} --model m --concurrency 4,8 --requests 8 --warmup 0`.split(' ');
  const { stdout, stderr } = await machine.run(command);
  assert.match(stderr, /^concurrency 4: 0 of 8 failed.*\nconcurrency 8: /);
  assert.match(stdout, /^ +8 +8 +0 +0\.0% /m);
  assert.match(stdout, /^ +4 █+░* [\d.]+ {2}← knee\n +8 [█░]{50} [\d.]+\n\nThe knee is at concurrency 4/m);
  assert.match(stdout, /p95\? .*Too few requests/s);
  assert.match(
    await machine.ttft(...command, '--format', 'csv'),
    /^concurrency,rate,knee,.*first_token_ms_p95,.*tokens_per_s_p5,.*\n4,,true,true,8,0,.*\n8,,false,.*\n$/,
  );
});

test('a run past a limit is refused before any request', async (t) => {
  const machine = new Machine(t);
  const { url, calls } = await serveModel(t, greet);
  for (const [flags, reason] of [
    ['--concurrency 1,5001', /from 1 to 5000/],
    ['--concurrency 1 --requests 100001', /1..=100000/],
    ['--concurrency 1 --rate 1', /cannot be used with/],
    ['--rate 0.01', /raise --max-time/],
    ['--rate 1 --objective ttft_ms<=800', /a sweep measures first_token_ms/],
    ['--rate 1 --prompts missing.txt', /cannot read missing.txt/],
  ] as const) {
    const { code, stderr } = await machine.run(`sweep ${url} --model m ${flags}`.split(' '));
    assert.match(stderr, reason);
    assert.deepEqual([code, calls.length], [2, 0]);
  }
});
