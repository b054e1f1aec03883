// A release's Postgres database: dumped, and restored as if no time had passed.

import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { TestContext } from 'node:test';
import { until } from '../support/collector';
import { emptyDatabase } from '../support/postgres';
import type { Fixture } from './fixture';

/** Retention still runs, and takes none of the samples for over 40 years. */
const LENGTHEN_RETENTION = 'UPDATE sites SET retention_days = retention_days + 16000';

/** Moves only what decides when something expires or is due. The times in samples, blocks and alerts stay. */
const STOP_THE_CLOCK = `
  ${LENGTHEN_RETENTION};
  UPDATE drops SET day = day + (current_date - (SELECT max(day) FROM drops));
  UPDATE recent_ids SET seen_on = current_date;
  UPDATE unsealed SET made_at = 'infinity';
  UPDATE alert_rules SET due_at = 'infinity';
  UPDATE alert_notices SET created_at = now(), due_at = 'infinity' WHERE state = 'pending';`;

/** Lines of a newer pg_dump that an older Postgres or psql refuses, and those that name its version. */
const UNPORTABLE = /^(SET transaction_timeout|\\(un)?restrict|-- Dumped) .*\n/gm;

export class Database {
  constructor(readonly url: string) {}

  /** The first of a new Postgres, which `t.after` stops. */
  static async start(t: TestContext): Promise<Database> {
    return new Database((await emptyDatabase(t)).url);
  }

  sql(input: string): string {
    const flags = ['-X', '-Atq', '-v', 'ON_ERROR_STOP=1', '-d', this.url];
    return execFileSync('psql', flags, { input, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  count(rows: string): number {
    return Number(this.sql(`SELECT count(*) FROM ${rows}`));
  }

  dump(...flags: string[]): string {
    const all = ['--no-owner', '--no-privileges', ...flags, '-d', this.url];
    return execFileSync('pg_dump', all, { encoding: 'utf8', maxBuffer: 2 ** 28 }).replace(UNPORTABLE, '');
  }

  /** A new database beside this one, with what the release stored. */
  restore(fixture: Fixture): Database {
    const url = new URL(this.url);
    url.pathname = `released_${randomBytes(6).toString('hex')}`;
    this.sql(`CREATE DATABASE ${url.pathname.slice(1)}`);
    const restored = new Database(url.href);
    restored.sql(`BEGIN;\n${fixture.text('database.sql.gz')}\nCOMMIT;`);
    restored.sql(STOP_THE_CLOCK);
    return restored;
  }

  /** Has the running collector seal all rows now, instead of within a minute. */
  async seal(): Promise<void> {
    this.sql("UPDATE unsealed SET made_at = '-infinity'");
    await until('the rows to be sealed', () => this.count('unsealed') === 0);
  }
}
