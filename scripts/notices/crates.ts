import { execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import type { Component } from './component';

interface Crate {
  name: string;
  version: string;
  license: string | null;
  authors: string[];
  repository: string | null;
  /** Null for the workspace's own. */
  source: string | null;
  manifest_path: string;
}

const cargo = (command: string): string =>
  execFileSync('cargo', [...command.split(' '), '--locked', '--quiet'], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });

/** The crates that are linked into a package of the workspace. */
export function linkedCrates(root: string, target: string): Component[] {
  // The metadata alone would add what only tests, macros and unused features need.
  const tree = cargo(`tree --package ${root} --target ${target} --edges normal,no-proc-macro --prefix none`);
  const linked = new Set(tree.match(/^\S+ v\S+/gm));
  const crates: Crate[] = JSON.parse(
    cargo(`metadata --format-version 1 --filter-platform ${target}`),
  ).packages;
  return crates
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((crate) => ({
      name: `${crate.name} ${crate.version}`,
      licence: crate.license ?? 'see its text',
      authors: crate.authors,
      source: crate.repository ?? undefined,
      folder: dirname(crate.manifest_path),
    }));
}
