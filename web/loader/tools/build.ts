// The last step of scripts/build-probe: makes the tag's files in the folder given, and the npm package in dist/.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';
import { minify } from 'terser';

/** What Rust's wasm32 target uses by default. */
const FEATURES = [
  'bulk-memory',
  'mutable-globals',
  'multivalue',
  'nontrapping-float-to-int',
  'reference-types',
  'sign-ext',
];

function optimisedWasm(): Buffer {
  const options = ['-Oz', '--converge', '--strip-debug', '--strip-producers', '--strip-target-features'];
  const enabled = FEATURES.map((feature) => `--enable-${feature}`);
  execFileSync('node_modules/.bin/wasm-opt', [
    '.build/core_bg.wasm',
    ...enabled,
    ...options,
    '-o',
    '.build/core.wasm',
  ]);
  return readFileSync('.build/core.wasm');
}

const [generated = 'generated'] = process.argv.slice(2);
const wasm = optimisedWasm();
const wasmFile = `ttft-${createHash('sha256').update(wasm).digest('hex').slice(0, 12)}.wasm`;

async function bundle(entry: string, format: 'esm' | 'iife'): Promise<string> {
  const { output } = await build({
    input: `src/${entry}.ts`,
    transform: { target: 'es2021', define: { WASM_FILE: JSON.stringify(`./${wasmFile}`) } },
    external: 'node:async_hooks',
    optimization: { inlineConst: true },
    output: { format, strict: false, minify: format === 'iife' },
    write: false,
  });
  return output[0].code;
}

/** Terser finds a further hundredth. */
async function script(entry: string): Promise<string> {
  const compress = {
    passes: 3,
    unsafe_arrows: true,
    pure_getters: true,
    unsafe_methods: true,
    keep_fargs: false,
  };
  return (await minify(await bundle(entry, 'iife'), { ecma: 2020, compress })).code ?? '';
}

function writeFolder(folder: string, files: Record<string, string | Buffer>): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(`${folder}/${name}`, content);
}

writeFolder(generated, { 'ttft.js': await script('tag'), 'stub.js': await script('stub'), [wasmFile]: wasm });
writeFolder('dist', {
  'index.js': await bundle('index', 'esm'),
  'server.js': await bundle('server', 'esm'),
  'route.js': await bundle('route/index', 'esm'),
  [wasmFile]: wasm,
});
execFileSync('node_modules/.bin/tsc', ['--project', 'tsconfig.types.json'], { stdio: 'inherit' });
