// scripts/package, given the debug binary, since a release build takes many minutes.

import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openPage } from '../support/chromium';
import { Machine, ROOT, until } from '../support/collector';
import { run, scratchFolder } from '../support/programs';

const SCRIPT = join(ROOT, 'scripts/package');

test('the release files', async (t) => {
  const [machine, cwd] = [new Machine(t), scratchFolder()];
  const printed = await run(SCRIPT, ['--binary', machine.binary, '--output', '.'], { cwd });
  const [archive, tarball] = printed.trim().split('\n').slice(-3);
  await run('sha256sum', ['--check', '--strict', 'SHA256SUMS'], { cwd });
  await run('tar', ['--extract', '--file', archive], { cwd });
  const unpacked = archive.replace('.tar.gz', '');

  await t.test("the archive's demo turns a message into a percentile, for an ordinary user", async (t) => {
    machine.binary = join(unpacked, 'ttft');
    machine.dropRoot();
    const demo = await machine.start('demo');
    const { page, problems } = await openPage(t, { timezoneId: 'Europe/Berlin' });
    await page.goto(`${demo.url}/demo`);
    await page.getByLabel('Message').fill('Hello');
    await page.keyboard.press('Enter');
    const stored = await until('the sample', async () => (await demo.api('sites/demo/samples')).samples[0]);
    const { groups } = JSON.parse(await machine.ttft('report', '--site', 'demo', '--format', 'json'));
    assert.ok(stored.ttft_ms > 0);
    assert.deepEqual([groups[0].key.country, groups[0].percentiles.p50.value], ['DE', stored.ttft_ms]);
    await page.goto(demo.signInLink);
    await page.getByRole('row', { name: 'Germany' }).waitFor();
    assert.deepEqual(problems, []);
  });

  await t.test('it has the licences, and the files that its docs tell you to install', () => {
    for (const file of ['LICENSE-MIT', 'LICENSE-APACHE', 'docs/deploy.md', 'deploy/ttft.service']) {
      assert.ok(existsSync(join(unpacked, file)), file);
    }
    assert.match(readFileSync(join(unpacked, 'THIRD-PARTY-NOTICES'), 'utf8'), /^tokio \d.*^preact \d/ms);
  });

  await t.test('its completions work in bash and fish, and load in zsh', async () => {
    const shell = (name: string, script: string) =>
      run(name, ['-c', script], { cwd: join(unpacked, 'completions'), env: { ...process.env, HOME: cwd } });
    const bash = 'COMP_WORDS=(ttft report --perc); COMP_CWORD=2; _ttft ttft --perc report; echo $COMPREPLY';
    assert.equal(await shell('bash', `source ttft.bash; ${bash}`), '--percentiles\n');
    assert.match(
      await shell('fish', "source ttft.fish; complete -C 'ttft report --perc'"),
      /^--percentiles\t/,
    );
    const zsh = 'fpath=($PWD $fpath); autoload compinit; compinit -u; autoload +X $_comps[ttft]; which _ttft';
    assert.match(await shell('zsh', zsh), /--percentiles/);
  });

  await t.test('the npm package installs from the collector, and holds the wasm that it serves', async () => {
    const collector = await new Machine(t).start('serve');
    await collector.addSite('shop');
    const { package_url } = await collector.api('sites/shop');
    for (const url of [package_url, `${collector.url}/ttft.tgz`]) {
      assert.deepEqual(Buffer.from(await (await fetch(url)).arrayBuffer()), readFileSync(tarball));
    }
    writeFileSync(join(cwd, 'package.json'), '{}');
    await run('npm', ['install', '--no-audit', '--noproxy=127.0.0.1', package_url], { cwd });
    const script =
      "console.log(typeof (await import('ttft')).init, typeof (await import('ttft/route')).withTtft)";
    assert.equal(
      await run('node', ['--input-type=module', '--eval', script], { cwd }),
      'function function\n',
    );
    const dist = join(cwd, 'node_modules/ttft/dist');
    const wasm = readdirSync(dist).find((name) => name.endsWith('.wasm')) ?? assert.fail('it has no wasm');
    assert.ok(readFileSync(machine.binary).includes(readFileSync(join(dist, wasm))));
    const notices = readFileSync(join(dist, 'THIRD-PARTY-NOTICES'), 'utf8');
    assert.ok(/^wasm-bindgen \d/m.test(notices) && !/^tokio \d/m.test(notices));
    assert.ok(existsSync(join(dist, 'LICENSE-MIT')));
  });
});

test('a wrong binary or flag is refused', async () => {
  await assert.rejects(run(SCRIPT, ['--binary', process.execPath]), /is not ttft \d/);
  await assert.rejects(run(SCRIPT, ['--binary', ROOT]), /is not a program/);
  await assert.rejects(run(SCRIPT, ['--binary']), /usage: scripts\/package/);
});
