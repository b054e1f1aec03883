import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { type Collector, Machine } from './collector';
import type { Lifetime } from './lifetime';
import { listen } from './loopback';
import { createRelay } from './relay';

export interface Link {
  url: string;
  /** `down` cuts each new connection, and `silent` swallows all bytes. */
  state: 'up' | 'down' | 'silent';
  /** How many more times to cut a connection just as Postgres confirms a commit. */
  commitsToHide: number;
  /** Cuts every open connection. */
  cut(): void;
}

export interface Database {
  url: string;
  tcpUrl: string;
  /** Whose private Postgres it is in, and the collector that runs that. */
  host: Machine;
  collector: Collector;
  sql(statement: string): string;
  /** All that its Postgres has logged. */
  log(): string;
}

/** Runs psql, pg_dump or pgbench on a machine's private Postgres, and returns what it printed. */
export function postgresTool(machine: Machine, program: string, ...args: string[]): string {
  const env = {
    ...process.env,
    PGHOST: dirname(machine.postgresSocket),
    PGPORT: '5432',
    PGUSER: 'ttft',
    PGDATABASE: 'postgres',
  };
  return execFileSync(program, args, { env, encoding: 'utf8', maxBuffer: 2 ** 28, stdio: 'pipe' }).trim();
}

export function sql(machine: Machine, statement: string): string {
  return postgresTool(machine, 'psql', '-X', '-At', '-c', statement);
}

/** A TCP link to a machine's private Postgres, which a test can break in several ways. */
export async function breakableLink(t: Lifetime, machine: Machine): Promise<Link> {
  const sockets = new Set<Socket>();
  const link: Link = {
    url: '',
    state: 'up',
    commitsToHide: 0,
    cut() {
      for (const socket of sockets) socket.destroy();
    },
  };
  const relay = createRelay({ path: machine.postgresSocket }, ({ from, to, isAnswer }) => {
    if (link.state === 'down') return from.destroy();
    sockets.add(from);
    from.on('close', () => sockets.delete(from) && to.destroy());
    from.on('data', (bytes) => {
      if (isAnswer && link.commitsToHide > 0 && bytes.includes('COMMIT\0')) {
        link.commitsToHide--;
        to.destroy();
      } else if (link.state !== 'silent') to.write(bytes);
    });
  });
  t.after(link.cut);
  link.url = `postgres://ttft@127.0.0.1:${await listen(t, relay)}/postgres`;
  return link;
}

/** An empty database that no collector runs. It sits in a private Postgres, beside that collector's own. */
export async function emptyDatabase(t: Lifetime): Promise<Database> {
  const host = new Machine(t);
  const collector = await host.start('serve');
  sql(host, 'CREATE DATABASE shared');
  return {
    url: `postgres://ttft@localhost:5432/shared?host=${encodeURIComponent(dirname(host.postgresSocket))}`,
    host,
    collector,
    tcpUrl: (await breakableLink(t, host)).url.replace(/postgres$/, 'shared'),
    sql: (statement) => postgresTool(host, 'psql', '-X', '-At', '-d', 'shared', '-c', statement),
    log: () => readFileSync(join(host.dataDir, 'postgres/postgres.log'), 'utf8'),
  };
}
