import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { Machine, ROOT, sample } from '../support/collector';

test('the command line', async (t) => {
  const machine = new Machine(t);
  const failure = async (code, ...args) => {
    const result = await machine.run(args);
    assert.equal(result.code, code, result.stderr);
    return result.stderr;
  };
  assert.match(await failure(1, 'report'), /start one with `ttft serve`/);
  const collector = await machine.start('serve', '--public-url', 'https://shop.example/rum/');

  await t.test('site add prints the tag', async () => {
    const printed = await machine.ttft('site', 'add', 'Shop');
    assert.match(
      printed,
      /<script>.+<\/script>\n<script async src="https:\/\/shop.example\/rum\/ttft.js" data-site="shop"><\/script>/,
    );
    assert.match(await failure(1, 'site', 'add', 'shop'), /exists already/);
    assert.match(await failure(2, 'site', 'add', '"><script>'), /a site's name is/);
  });

  await t.test('report prints a table, and CSV in which a label is no formula', async () => {
    await collector.beacon(
      'shop',
      [10, 20].map((ttft_ms) => sample({ ttft_ms, model: '=1+1', timezone: 'Europe/Kiev' })),
    );
    assert.match(await machine.ttft('report'), /^UA +10\.0.* 20\.0/m);
    assert.match(await machine.ttft('report', '--by', 'model', '--format', 'CSV'), /^'=1\+1,/m);
    assert.match(await failure(2, 'report', '--metric', 'speed'), /unknown metric "speed"; known: ttft_ms/);
    assert.match(await failure(1, 'report', '--site', 'shoq'), /no site "shoq"; known: shop/);
  });

  await t.test('flags can come from variables', async () => {
    const { stdout } = await machine.run(['report'], {
      env: { TTFT_FORMAT: 'json', TTFT_WHERE: 'country:de' },
    });
    assert.equal(JSON.parse(stdout).total.samples, 0);
  });

  await t.test('export and import copy a site in either format, and can be repeated', async () => {
    const original = await machine.ttft('export', '--site', 'shop');
    for (const format of ['csv', 'jsonl']) {
      await machine.ttft('site', 'add', format);
      const input = await machine.ttft('export', '--site', 'shop', '--format', format);
      assert.match(
        (await machine.run(['import', '--site', format], { input })).stdout,
        /Imported 2 samples; 0 were/,
      );
      assert.match(
        (await machine.run(['import', '--site', format], { input })).stdout,
        /Imported 0 samples; 2 were/,
      );
      assert.equal(await machine.ttft('export', '--site', format), original);
    }
    const refused = await machine.run(['import', '--site', 'csv'], {
      input: `id,time,outcome\n${sample().id},soon,ok\n`,
    });
    assert.equal(refused.code, 1);
    assert.match(refused.stderr, /line 2: time must be a time such as/);
  });

  await t.test('delete needs a filter', async () => {
    assert.match(await failure(2, 'delete', '--site', 'csv'), /give a filter or a period/);
    assert.equal(
      await machine.ttft('delete', '--site', 'csv', '--where', 'country:ua'),
      'Deleted 2 samples.\n',
    );
  });

  await t.test('a token works until it is removed', async () => {
    const { id, token } = JSON.parse(
      await machine.ttft('token', 'add', '--site', 'shop', '--format', 'json'),
    );
    const remote = ['--url', collector.url, '--token', token];
    assert.match(await machine.ttft('report', ...remote), /ttft_ms of shop/);
    await machine.ttft('token', 'remove', String(id));
    assert.match(await failure(1, 'report', ...remote), /unknown or revoked/);
  });

  await t.test("the local collector's token goes to no other address", async () => {
    const other = await new Machine(t).start('serve');
    assert.match(await failure(2, 'report', '--url', other.url), /pass --token/);
  });
});

test('ttft is the only program, so that `cargo install --git` needs no package name', () => {
  const run = (program, ...args) => execFileSync(program, args, { cwd: ROOT, encoding: 'utf8' });
  const programs = ['Cargo.toml', 'tests/fuzz/Cargo.toml']
    .flatMap(
      (manifest) =>
        JSON.parse(run('cargo', 'metadata', '--no-deps', '--format-version=1', '--manifest-path', manifest))
          .packages,
    )
    .flatMap(({ targets }) => targets.filter(({ kind }) => kind.includes('bin')));
  assert.deepEqual(
    programs.map(({ name }) => name),
    ['ttft'],
  );
});
