// The npm package's declarations, compared by the compiler.

import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/collector';
import { run, scratchFolder } from '../support/programs';

const TSC = join(ROOT, 'tests/node_modules/.bin/tsc');
const OPTIONS =
  '--ignoreConfig --strict --skipLibCheck --module preserve --target es2022 --allowImportingTsExtensions';
const ENTRIES = ['index', 'server'];

/** The text of each `.d.ts` that the package ships, by its name without that ending. */
export type Declarations = Record<string, string>;

/** Without checks, which would need the built wasm. */
export async function readDeclarations(checkout: string): Promise<Declarations> {
  const out = scratchFolder();
  const flags = `${OPTIONS} --noCheck --declaration --emitDeclarationOnly --removeComments --rootDir .`.split(
    ' ',
  );
  const entries = ENTRIES.map((name) => `${name}.ts`);
  await run(TSC, [...flags, '--outDir', out, ...entries], { cwd: join(checkout, 'web/loader/src') });
  const read = (name: string): string => readFileSync(join(out, `${name}.d.ts`), 'utf8');
  const shipped = [...ENTRIES, 'types', 'usage'].filter((name) => existsSync(join(out, `${name}.d.ts`)));
  return Object.fromEntries(shipped.map((name) => [name, read(name)]));
}

/** Assignment alone would miss a lost optional key, so the keys of each type are compared too. */
function checksOf(entry: string, declared: string): string {
  const types = declared.matchAll(/export type \{([^}]+)\}|export (?:type|interface) (\w+)/g);
  const names = [...types].flatMap(([, listed, single]) => (listed ?? single).match(/\w+/g) ?? []);
  return `import type * as Released from './released/${entry}';
    import type * as Today from './today/${entry}';
    type Keys<Type> = Type extends string ? Type : keyof Type;
    type Keeps<Now, _Was extends Now> = never;
    type Functions = Keeps<typeof Released, typeof Today>;
    ${names.map((name) => `type Of${name} = Keeps<Keys<Today.${name}>, Keys<Released.${name}>>;`).join('\n')}`;
}

/** The compiler's complaints, which are empty if today's package can stand in for the release's. */
export function packageBreaks(released: Declarations, today: Declarations): string {
  const cwd = scratchFolder();
  for (const [folder, files] of Object.entries({ released, today })) {
    mkdirSync(join(cwd, folder));
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, folder, `${name}.d.ts`), text);
  }
  for (const entry of ENTRIES) writeFileSync(join(cwd, `${entry}.ts`), checksOf(entry, released[entry]));
  const flags = [...OPTIONS.split(' '), '--noEmit', ...ENTRIES.map((name) => `${name}.ts`)];
  const { status, stdout, stderr } = spawnSync(TSC, flags, { cwd, encoding: 'utf8' });
  return status === 0 ? '' : `tsc failed: ${stdout}${stderr}`;
}
