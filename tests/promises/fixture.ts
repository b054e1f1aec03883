// A release's folder in tests/released. docs/releases.md says what each file holds.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { ROOT } from '../support/collector';

const RELEASED = join(ROOT, 'tests/released');

/** What `release.json` holds. */
export interface Release {
  commit: string;
  /** The secret of an admin token in its database. */
  token: string;
  /** The `from` and `to` of a query that takes in all of its samples. */
  period: string;
}

/** A file whose name ends in `.gz` is packed and unpacked on the way. */
export class Fixture {
  constructor(
    readonly name: string,
    readonly folder: string = join(RELEASED, name),
  ) {}

  get release(): Release {
    return this.json('release.json');
  }

  text(file: string): string {
    const bytes = readFileSync(join(this.folder, file));
    return (file.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
  }

  json<Content>(file: string): Content {
    return JSON.parse(this.text(file));
  }

  write(file: string, content: string | object): void {
    const text = typeof content === 'string' ? content : `${JSON.stringify(content, null, 1)}\n`;
    const path = join(this.folder, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, file.endsWith('.gz') ? gzipSync(text, { level: 9 }) : text);
  }
}

export const fixtures = (): Fixture[] => readdirSync(RELEASED).map((name) => new Fixture(name));
