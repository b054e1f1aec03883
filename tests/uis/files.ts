import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const HERE = fileURLToPath(new URL('.', import.meta.url));

export const appFile = (app: string, name: string): string => join(HERE, 'apps', app, name);

export const npmFile = (path: string): string => readFileSync(join(HERE, 'node_modules', path), 'utf8');

export const npmVersion = (name: string): string => JSON.parse(npmFile(`${name}/package.json`)).version;
