// What `ttft sweep` adds to the first token, against the server's own clock in the same run. See docs/lab.md.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Machine, TARGET } from '../support/collector';
import { result } from '../support/lab';
import { serveModel } from '../support/model';
import { DONE, ROLE, STOP, say, usage } from '../support/replies';
import { rank } from './rank';

const TOKENS = 10;
const LOADS = [
  ['--concurrency 1', 100],
  ['--concurrency 16', 1000],
  ['--concurrency 48', 2000],
  ['--rate 100', 1000],
] as const;

test('what a sweep adds at p50', async (t) => {
  const machine = new Machine(t);
  machine.binary = join(TARGET, 'release/ttft');
  const rows = [];
  for (const [load, requests] of LOADS) {
    // From when the server sees a request until it writes the first token. All the rest counts as added.
    const own: number[] = [];
    const { url } = await serveModel(t, async ({ response, arrived }) => {
      response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write(ROLE);
      await sleep(50);
      own.push(performance.now() - arrived);
      for (let token = 0; token < TOKENS; token++) {
        response.write(say('word '));
        await sleep(10 + 10 * Math.random());
      }
      response.end(STOP + usage(20, TOKENS) + DONE);
    });
    const [tier] = (await result(machine, `sweep ${url} --model m ${load} --requests ${requests}`)).tiers;
    assert.equal(tier.errors, 0);
    const [server, sweep] = [rank(own.slice(tier.warmup.requests), 50), tier.first_token_ms.p50];
    rows.push({ load, requests, server: +server.toFixed(1), sweep, added: +(sweep - server).toFixed(1) });
  }
  console.table(rows);
});
