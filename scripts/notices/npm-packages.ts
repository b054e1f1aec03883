import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Component } from './component';

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
  repository?: string | { url: string };
}

interface LockFile {
  packages: Record<string, { dev?: boolean; optional?: boolean }>;
}

const readJson = <T>(...path: string[]): T => JSON.parse(readFileSync(join(...path), 'utf8'));

/** A project's installed dependencies, less those for development and the optional, which are tools' binaries. */
export function npmPackages(project: string): Component[] {
  return Object.entries(readJson<LockFile>(project, 'package-lock.json').packages)
    .filter(([path, { dev, optional }]) => path && !dev && !optional)
    .map(([path]) => {
      const folder = join(project, path);
      const { name, version, license, author, repository } = readJson<Manifest>(folder, 'package.json');
      return {
        name: `${name} ${version} (npm)`,
        licence: license ?? 'see its text',
        authors: author ? [typeof author === 'string' ? author : author.name] : [],
        source: typeof repository === 'string' ? repository : repository?.url,
        folder,
      };
    });
}
