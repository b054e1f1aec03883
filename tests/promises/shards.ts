// A release's tables on ClickHouse. Both of its shards are on one server.

import assert from 'node:assert/strict';
import type { Database } from './database';

/** What `shards.json.gz` holds. */
export interface Shards {
  /** SQL for Postgres, which lists the shards. */
  membership: string;
  tables: { name: string; definition: string; rows: string }[];
}

export const shardFlags = (url: string): string[] => ['--clickhouse-url', `${url},${url}`];

const databaseOf = (url: string): string => new URL(url).pathname.slice(1);

async function query(url: string, body: string): Promise<string> {
  const { origin, username, password } = new URL(url);
  const authorization = `Basic ${btoa(`${username}:${decodeURIComponent(password)}`)}`;
  const response = await fetch(origin, { method: 'POST', headers: { authorization }, body });
  const text = await response.text();
  assert.ok(response.ok, text);
  return text;
}

export async function dumpShards(url: string, postgres: Database): Promise<Shards> {
  const names = await query(url, `SHOW TABLES FROM ${databaseOf(url)}`);
  const tables = (names.match(/.+/g) ?? []).map(async (table) => {
    const name = `${databaseOf(url)}.${table}`;
    const definition = await query(url, `SHOW CREATE TABLE ${name} FORMAT TabSeparatedRaw`);
    return { name, definition, rows: await query(url, `SELECT * FROM ${name} FORMAT TabSeparated`) };
  });
  const membership = postgres.dump('--data-only', '--table=clickhouse_shards');
  return { membership, tables: await Promise.all(tables) };
}

export async function restoreShards(url: string, postgres: Database, shards: Shards): Promise<void> {
  postgres.sql(shards.membership);
  await query(url, `CREATE DATABASE ${databaseOf(url)}`);
  for (const { name, definition, rows } of shards.tables) {
    await query(url, definition);
    if (rows) await query(url, `INSERT INTO ${name} FORMAT TabSeparated\n${rows}`);
  }
}
