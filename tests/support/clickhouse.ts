import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Lifetime } from './lifetime';
import { freePort } from './loopback';
import { ROOT } from './paths';
import { type Command, type Started, scratchFolder, serve } from './programs';

export interface Shard {
  port: number;
  url: string;
  server: Started;
}

const SUPPORT = join(ROOT, 'tests/support');

/** A real ClickHouse server. `start` runs it again on the same data. */
export async function startShard(t: Lifetime): Promise<Shard & { start(): Promise<Started> }> {
  const [folder, port] = [scratchFolder(), await freePort()];
  const config = join(folder, 'clickhouse.xml');
  copyFileSync(join(SUPPORT, 'clickhouse.xml'), config);
  const command: Command = [
    'clickhouse-server',
    '-C',
    config,
    '--',
    `--http_port=${port}`,
    `--path=${folder}/data/`,
  ];
  const start = () => serve(t, port, command, { cwd: folder });
  const url = `http://ttft:${encodeURIComponent('p@ss,word')}@127.0.0.1:${port}/rum`;
  return { port, url, start, server: await start() };
}

/** The current engine, behind a stand-in for its HTTP interface. */
export async function startChdb(t: Lifetime): Promise<Shard> {
  const port = await freePort();
  const command: Command = [
    `${process.env.CHDB_PYTHON}`,
    join(SUPPORT, 'clickhouse_chdb.py'),
    `${port}`,
    scratchFolder(),
  ];
  return { port, url: `http://127.0.0.1:${port}/rum`, server: await serve(t, port, command) };
}
