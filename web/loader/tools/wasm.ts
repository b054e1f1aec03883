// Shrinks wasm-bindgen's output, and makes its bindings a module that can load the wasm.

import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

const FEATURES = [
  'bulk-memory',
  'bulk-memory-opt',
  'sign-ext',
  'nontrapping-float-to-int',
  'reference-types',
  'multivalue',
  'mutable-globals',
];
const PASSES = [
  '--zero-filled-memory',
  '-Oz',
  '--flatten',
  '--rereloop',
  '-Oz',
  '-Oz',
  '--converge',
  '--strip-debug',
  '--strip-producers',
  '--strip-target-features',
];

function optimise(input: string, passes: string[]): string {
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  const options = [input, ...features, ...passes, '--output', '.build/probe.wasm'];
  return execFileSync('node_modules/.bin/wasm-opt', options, { encoding: 'utf8' });
}

/** Reads `.build/probe_bg.*`, writes `.build/probe.js`, and returns the finished wasm. */
export function finishWasm(): Buffer {
  optimise('.build/probe_bg.wasm', PASSES);
  const output = optimise('.build/probe.wasm', ['--minify-imports-and-exports-and-modules']);
  const names: { imports: [module: string, name: string, short: string][]; exports: [string, string][] } =
    JSON.parse(output);
  const exported = new Map(names.exports);
  const bindings = readFileSync('.build/probe_bg.js', 'utf8').replace(
    /\bwasm\.(\w+)/g,
    (whole, name: string) => (exported.has(name) ? `wasm.${exported.get(name)}` : whole),
  );
  const imports = names.imports.map(
    ([module, name, short]) => `${short}: ${module === 'ttft:host' ? 'host.' : ''}${name}`,
  );
  const start = exported.get('__wbindgen_start');
  writeFileSync(
    '.build/probe.js',
    `${bindings}
import * as host from 'ttft:host';
export async function load(url) {
  const bytes = await (await fetch(url, { credentials: 'omit' })).arrayBuffer();
  wasm = (await WebAssembly.instantiate(bytes, { a: { ${imports.join(', ')} } })).instance.exports;
  ${start ? `wasm.${start}();` : ''}
}`,
  );
  writeFileSync('.build/probe.d.ts', 'export function load(url: URL): Promise<void>;\n', { flag: 'a' });
  return readFileSync('.build/probe.wasm');
}
