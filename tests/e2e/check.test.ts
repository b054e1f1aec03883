import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { Machine, sample } from '../support/collector';

test('ttft check passes, fails, or says that it cannot tell', async (t) => {
  const machine = new Machine(t);
  const collector = await machine.start('serve');
  await collector.addSite('shop');
  async function release(name: string, count: number, fields: (at: number) => object = () => ({})) {
    const turns = Array.from({ length: count }, (_, at) =>
      sample({ release: name, ttft_ms: 300 + (at % 100), ...fields(at) }),
    );
    while (turns.length) await collector.beacon('shop', turns.splice(0, 100));
  }
  await release('old', 300);
  await release('same', 300);
  await release('slower', 300, (at) => ({ ttft_ms: 600 + (at % 100) }));
  await release('failing', 300, (at) => (at % 5 ? {} : { outcome: 'error', ttft_ms: null }));
  await release('dead', 50, () => ({ outcome: 'error', ttft_ms: null }));
  await release('late', 300, () => ({ ttft_ms: 1500 }));
  await release('close', 300, (at) => (at % 20 ? {} : { ttft_ms: 1500 }));
  await release('young', 20);
  await release('nameless', 200, (at) => (at % 2 ? { model: 'x' } : { outcome: 'error', ttft_ms: null }));
  const leftInTool = { outcome: 'stopped', left_during: 'tool', answer_ms: 400 };
  await release('agent', 300, (at) => (at % 5 ? { final_answer_ms: 900 } : leftInTool));

  const against = (name: string, old = 'old') => ['--a', `release:${old}`, '--b', `release:${name}`];
  const only = (name: string) => ['--where', `release:${name}`];
  const cases: [string[], number, RegExp][] = [
    [only('old'), 0, /passed +goodput >= 95% +100% in 300 turns.*Passed\./s],
    [only('late'), 1, /failed +goodput >= 95% +0% in 300 turns.* has no failure, ttft_ms <= 1000\./],
    [only('close'), 3, /too_few +goodput >= 95% +95% in 300 turns/],
    [only('young'), 3, /20 turns, of 30 needed.*Too few samples to tell\./s],
    [[...only('young'), '--min-count', '10', '--target', 'p50 < 1s'], 0, /309 ms in 20 turns/],
    [[...only('old'), '--target', 'errors < 5%', '--target', 'P95 TTFT < 0.35s'], 1, /passed.*failed +p95/s],
    [[...only('old'), '--target', 'p50 e2e < 9s'], 3, /0 turns, of 30 needed/],
    [[...only('nameless'), '--where', 'model:x'], 3, /Left out: 100 failed .* whose model is not known/],
    [[...only('agent'), '--target', 'p95 ttft < 1s'], 0, /Passed/],
    [[...only('agent'), '--target', 'p95 final answer < 1s'], 1, /60 of 300 turns failed or were left/],
    [[...only('agent'), '--target', 'gave up < 5%'], 1, /20% in 300 turns/],
    [against('same'), 0, /passed +B is no worse than A/],
    [against('old', 'late'), 0, /passed +goodput.*B is faster/s],
    [against('slower'), 1, /passed +goodput.*failed +B is no worse than A +B is slower by 300 ms/s],
    [[...against('failing'), '--target', 'none'], 1, /regressed in errors \(0\.00% to 20\.00%\)/],
    [[...against('dead'), '--target', 'none'], 1, /regressed in errors/],
    [against('late', 'late,none'), 1, /failed +goodput.*passed +B is no worse/s],
    [against('same', 'young'), 3, /too_few +B is no worse than A/],
    [against('misspelled'), 3, /300 measured in A and 0 in B/],
    [['--target', 'errors > 1%'], 2, /try errors <= 1%/],
    [['--target', 'none'], 2, /nothing to check/],
    [['--hold', 'model'], 2, /slices are the same/],
  ];
  for (const [args, expected, words] of cases) {
    const { code, stdout, stderr } = await machine.run(['check', ...args]);
    assert.match(stdout + stderr, words);
    assert.equal(code, expected, `${args}: ${stdout}`);
  }

  const unread = spawn(machine.binary, ['check', ...only('young')], { env: { HOME: machine.home } });
  unread.stdout.destroy();
  assert.deepEqual(await once(unread, 'exit'), [3, null]);

  await machine.ttft('objective', 'set', 'ttft <= 2s');
  const { outcome, checks } = JSON.parse(await machine.ttft('check', ...only('late'), '--format', 'json'));
  assert.deepEqual([outcome, checks[0].check, checks.length], ['passed', 'goodput >= 95%', 1]);
});
