import assert from 'node:assert/strict';
import { type ChildProcessWithoutNullStreams, type SpawnOptions, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Lifetime } from './lifetime';
import { until } from './until';

export type Command = [program: string, ...args: string[]];

/** A program that was started, with what it has printed so far. */
export interface Started {
  child: ChildProcessWithoutNullStreams;
  stdout: string;
  stderr: string;
  /** Its exit code, or null if a signal ended it. */
  exited: Promise<number | null>;
}

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Something other than a program that a machine may lack. */
export interface Ability {
  name: string;
  isPresent(): boolean;
}

const scratchFolders: string[] = [];
process.once('exit', () => {
  for (const folder of scratchFolders) rmSync(folder, { recursive: true, force: true });
});

/** A folder that lasts until the tests of this file end, and so outlives the servers that use it. */
export function scratchFolder(prefix = join(tmpdir(), 'ttft-e2e-')): string {
  const folder = mkdtempSync(prefix);
  scratchFolders.push(folder);
  return folder;
}

/** The path of a program, if it is installed. */
export function which(program: string): string | undefined {
  const { status, stdout } = spawnSync('which', [program], { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

/** A test's options, for programs and abilities that scripts/test cannot give every machine. */
export function needs(...wanted: (string | Ability)[]): { skip: string | false } {
  const missing = wanted
    .map((one) => (typeof one === 'string' ? { name: one, isPresent: () => which(one) } : one))
    .filter(({ isPresent }) => !isPresent())
    .map(({ name }) => name);
  return { skip: missing.length > 0 && `it needs ${missing.join(' and ')}` };
}

/** Starts a program, and gathers what it prints. */
export function start(program: string, args: string[], options: SpawnOptions = {}): Started {
  const child = spawn(program, args, { ...options, stdio: 'pipe' });
  const started = { child, stdout: '', stderr: '', exited: once(child, 'close').then(([code]) => code) };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      started[stream] += text;
    });
  }
  return started;
}

/** Gives a started program its whole input, and waits for its end. */
export async function finish(started: Started, input = ''): Promise<Finished> {
  started.child.stdin.on('error', () => {}).end(input);
  const code = await started.exited;
  return { code, stdout: started.stdout, stderr: started.stderr };
}

/** Runs a program to its end, and returns its output. If it fails, so does this, with all that it printed. */
export async function run(program: string, args: string[], options: SpawnOptions = {}): Promise<string> {
  const { code, stdout, stderr } = await finish(start(program, args, options));
  assert.equal(code, 0, `${program} failed: ${stdout}${stderr}`);
  return stdout;
}

/** Runs a server until `t.after`, and returns once it listens on that loopback port. */
export async function serve(
  t: Lifetime,
  port: number,
  [program, ...args]: Command,
  options: SpawnOptions = {},
): Promise<Started> {
  const server = start(program, args, options);
  t.after(() => server.child.kill('SIGKILL') && server.exited);
  await until(program, async () => {
    assert.equal(server.child.exitCode, null, server.stdout + server.stderr);
    const socket = connect(port, '127.0.0.1');
    return once(socket, 'connect').then(
      () => socket.destroy(),
      () => false,
    );
  });
  return server;
}
