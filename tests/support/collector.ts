import assert from 'node:assert/strict';
import type { SpawnOptions } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chownSync, copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Lifetime } from './lifetime';
import { ROOT, TARGET } from './paths';
import { IS_ROOT } from './processes';
import { type Finished, finish, type Started, start } from './programs';
import type { Sample } from './samples';
import { until } from './until';

type Env = NodeJS.ProcessEnv;

export const ADMIN_TOKEN = 'the-admin-token-of-the-tests';
const NOBODY = 65534;

export { ROOT, TARGET, until };

export function sample(fields: Partial<Sample> = {}): Sample {
  return { id: randomBytes(16).toString('hex'), age_ms: 1000, outcome: 'ok', ...fields };
}

/** A user's home folder, with all that was started in it. `t.after` clears it away. */
export class Machine {
  home = mkdtempSync(join(tmpdir(), 'ttft-e2e-'));
  dataDir = join(this.home, 'ttft data');
  binary = join(TARGET, 'debug/ttft');
  user: Pick<SpawnOptions, 'uid' | 'gid' | 'cwd'> = {};
  env: Env = {};
  #started: Collector[] = [];

  constructor(t: Lifetime) {
    t.after(async () => {
      for (const collector of this.#started.reverse()) await collector.stop('SIGTERM');
      rmSync(this.home, { recursive: true, force: true, maxRetries: 20 });
    });
  }

  /** Under root, makes later commands run as an ordinary user, from a copy that this user can reach. */
  dropRoot(): void {
    if (!IS_ROOT) return;
    const copy = join(this.home, 'ttft');
    copyFileSync(this.binary, copy);
    chownSync(this.home, NOBODY, NOBODY);
    Object.assign(this, { binary: copy, user: { uid: NOBODY, gid: NOBODY, cwd: '/' } });
  }

  /** Starts a command, and gathers what it prints. */
  spawn(args: string[], env: Env = {}): Started {
    return start(this.binary, args, {
      ...this.user,
      env: { PATH: process.env.PATH, HOME: this.home, ...this.env, ...env },
    });
  }

  /** Runs a command to its end. */
  run(args: string[], { input, env }: { input?: string; env?: Env } = {}): Promise<Finished> {
    return finish(this.spawn(args, env), input);
  }

  /** Runs a command that must succeed, and returns what it printed. */
  async ttft(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.run(args);
    assert.equal(code, 0, stderr);
    return stdout;
  }

  /** Starts `serve` or `demo`, and returns once it listens. */
  start(command: 'serve' | 'demo', ...args: string[]): Promise<Collector> {
    const listen = args.includes('--listen') ? [] : ['--listen', '127.0.0.1:0'];
    return this.launch([command, ...listen, ...args], { TTFT_DATA_DIR: this.dataDir });
  }

  /** The same, with no argument or variable added. */
  async launch(args: string[], env: Env = {}): Promise<Collector> {
    const collector = new Collector(this.spawn(args, env));
    this.#started.push(collector);
    await until('the collector', () => {
      assert.equal(collector.run.child.exitCode, null, collector.run.stderr);
      return collector.run.stdout.includes('Sign in');
    });
    return collector;
  }

  get postgresSocket(): string {
    return join(this.dataDir, 'postgres/.s.PGSQL.5432');
  }

  /** Of the private Postgres that one of this machine's collectors started. NaN while it is starting. */
  get postgresPid(): number {
    try {
      return Number.parseInt(readFileSync(join(this.dataDir, 'postgres/data/postmaster.pid'), 'utf8'), 10);
    } catch {
      return Number.NaN;
    }
  }
}

export class Collector {
  constructor(readonly run: Started) {}

  get url(): string {
    return this.run.stdout.match(/Listening +(\S+)/)?.[1] ?? assert.fail(this.run.stdout);
  }

  get signInLink(): string | undefined {
    return this.run.stdout.match(/\S+login#token=\S+/)?.[0];
  }

  /** The answer's JSON, or else its text. Nothing checks that it is an `Answer`. */
  async api<Answer>(
    path: string,
    { method = 'GET', body }: { method?: string; body?: unknown } = {},
  ): Promise<Answer> {
    const headers = { Authorization: `Bearer ${this.signInLink?.split('#token=')[1] ?? ADMIN_TOKEN}` };
    const response = await fetch(`${this.url}/v1/${path}`, { method, headers, body: JSON.stringify(body) });
    assert.ok(response.ok, `${path}: ${response.status}`);
    const isJson = response.headers.get('content-type') === 'application/json';
    return (await (isJson ? response.json() : response.text())) as Answer;
  }

  addSite<Site>(name: string, settings: object = {}): Promise<Site> {
    return this.api('sites', { method: 'POST', body: { name, ...settings } });
  }

  beacon(site: string, samples: unknown[], headers: Record<string, string> = {}): Promise<Response> {
    return fetch(`${this.url}/v1/samples`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ v: 1, site, samples }),
    });
  }

  stop(signal: NodeJS.Signals): Started['exited'] {
    this.run.child.kill(signal);
    return this.run.exited;
  }
}
