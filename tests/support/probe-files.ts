import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './paths';

export interface ProbeFiles {
  stub: string;
  script: Buffer;
  wasm: Buffer;
  /** It holds the wasm's hash. */
  wasmName: string;
}

export const GENERATED = join(ROOT, 'web/loader/generated');

/** The probe as it was last built. All is read at once, so that a rebuild during a run cannot mix two probes. */
export function readProbe(folder = GENERATED): ProbeFiles {
  const read = (name: string) => readFileSync(join(folder, name));
  const wasmName =
    readdirSync(folder).find((name) => name.endsWith('.wasm')) ?? assert.fail(`${folder} has no wasm`);
  return { stub: String(read('stub.js')).trim(), script: read('ttft.js'), wasm: read(wasmName), wasmName };
}

/** The path of the npm package's tarball. */
export function newestPackage(): string {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'web/loader/package.json'), 'utf8'));
  return join(ROOT, `web/loader/packages/ttft-${version}.tgz`);
}
