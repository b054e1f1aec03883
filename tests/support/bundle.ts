import assert from 'node:assert/strict';
import { join } from 'node:path';
import { type BuildOptions, buildSync } from 'esbuild';
import { ROOT } from './paths';

function build(options: BuildOptions): string {
  const { outputFiles } = buildSync({
    bundle: true,
    minify: true,
    jsx: 'automatic',
    ...options,
    write: false,
  });
  return outputFiles[0]?.text ?? assert.fail('esbuild gave no script');
}

/** A production build of a file and its imports, as one script for the browser. */
export const bundle = (entry: string, options: BuildOptions = {}): string =>
  build({ entryPoints: [entry], ...options });

/** The same for source text, which can import the packages of tests/. */
export const bundleSource = (contents: string): string =>
  build({ stdin: { contents, resolveDir: join(ROOT, 'tests') } });
