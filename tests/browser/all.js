// Runs every test file in one process, so that the browser starts only once.

import { readdirSync } from 'node:fs';

const files = readdirSync(new URL('.', import.meta.url)).filter((name) => /\.test\.[jt]s$/.test(name));
await Promise.all(files.map((name) => import(`./${name}`)));
