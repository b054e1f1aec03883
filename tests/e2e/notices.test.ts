import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Machine, ROOT } from '../support/collector';
import { run } from '../support/programs';

const notices = await run(join(ROOT, 'scripts/build-notices'), []);
const [list, ...texts] = notices.split(/^=+ Text \d+ =+$/m);
const entryOf = (name: string) => list.split('\n\n').find((entry) => entry.startsWith(`${name} `));

function textsOf(name: string): string {
  const [, numbers] = entryOf(name)?.match(/Texts: (.+)/) ?? assert.fail(`${name} is not listed`);
  return numbers
    .split(', ')
    .map((number) => texts[Number(number) - 1])
    .join('');
}

test('every crate whose source files the binary names is listed, at that version', (t) => {
  const binary = readFileSync(new Machine(t).binary, 'latin1');
  const crates = new Set(binary.match(/(?<=registry\/src\/[\w.-]+\/)[\w-]+-\d+\.\d+\.\d+[\w.+-]*(?=\/)/g));
  assert.ok(crates.size > 100, `only ${crates.size} crates were found`);
  const unlisted = [...crates].filter(
    (crate) => !list.includes(`\n${crate.replace(/-(?=\d+\.\d+\.)/, ' ')}\n`),
  );
  assert.deepEqual(unlisted, []);
});

test("the dashboard's packages are there with their own texts", () => {
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, 'web/package.json'), 'utf8'));
  for (const name of [...Object.keys(dependencies), 'd3-array', 'countries-list']) {
    assert.match(textsOf(name), /Copyright/, name);
  }
  assert.ok(
    textsOf('preact').includes(readFileSync(join(ROOT, 'web/node_modules/preact/LICENSE'), 'utf8').trim()),
  );
});

test("so are C libraries inside crates, and the probe's crates, even one that has no licence file", () => {
  assert.match(textsOf('libmimalloc-sys'), /Microsoft Corporation/);
  assert.match(textsOf('wasm-bindgen'), /Alex Crichton/);
  assert.match(textsOf('lol_alloc'), /Permission is hereby granted/);
});

test("ttft's own crates, and what only tests and builds use, are left out", () => {
  for (const name of ['ttft-store', 'proptest', 'serde_derive', 'cc', '@types/d3-geo', 'tsx']) {
    assert.equal(entryOf(name), undefined);
  }
});
