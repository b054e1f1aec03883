// The last step of scripts/build-probe: makes the tag's files in the folder given, and the npm package in dist/.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { buildSync, type Format } from 'esbuild';
import { minify_sync as minify } from 'terser';
import { finishWasm } from './wasm.ts';

const [generated = 'generated'] = process.argv.slice(2);
const wasm = finishWasm();
const wasmFile = `ttft-${createHash('sha256').update(wasm).digest('hex').slice(0, 12)}.wasm`;

function bundle(entry: string, format: Format): string {
  const { outputFiles } = buildSync({
    entryPoints: [`src/${entry}.ts`],
    bundle: true,
    format,
    target: 'es2021',
    minifySyntax: format === 'iife',
    alias: { 'ttft:host': './src/host.ts' },
    define: { WASM_FILE: JSON.stringify(`./${wasmFile}`) },
    write: false,
  });
  return outputFiles.map((file) => file.text).join('');
}

const script = (entry: string): string =>
  minify(bundle(entry, 'iife'), {
    ecma: 2020,
    compress: { passes: 3, unsafe_arrows: true, pure_getters: true },
  }).code ?? '';

function writeFolder(folder: string, files: Record<string, string | Buffer>): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(`${folder}/${name}`, content);
}

writeFolder(generated, { 'ttft.js': script('tag'), 'stub.js': script('stub'), [wasmFile]: wasm });
writeFolder('dist', {
  'index.js': bundle('index', 'esm'),
  'server.js': bundle('server', 'esm'),
  [wasmFile]: wasm,
});
execFileSync('node_modules/.bin/tsc', ['--project', 'tsconfig.types.json'], { stdio: 'inherit' });
