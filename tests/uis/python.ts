// Runs the UIs that scripts/test-uis installed from PyPI.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, start } from '../support/programs';
import { until } from '../support/until';
import { appFile } from './files';
import type { Setting } from './ui';

const STARTUP_LIMIT_MS = 300_000;

export const environment = (app: string): string => join(process.env.UIS_CACHE ?? '', app);

export function pinnedVersion(app: string, name: string): string {
  const lines = readFileSync(appFile(app, 'requirements.txt'), 'utf8').split('\n');
  return lines.find((line) => line.startsWith(`${name}==`))?.split('==')[1] ?? 'unknown';
}

interface Server {
  app: string;
  command: string[];
  /** Its home and working folder, since these servers write files in both. */
  folder?: string;
  env?: Record<string, string>;
}

export async function startPython({ lifetime, port, model, tag }: Setting, server: Server): Promise<void> {
  const { app, command, folder = scratchFolder(), env } = server;
  const running = start(join(environment(app), 'bin', command[0]), command.slice(1), {
    cwd: folder,
    // Nothing else is inherited, so that no key or tracing setting of the developer's applies.
    env: {
      PATH: process.env.PATH,
      HOME: folder,
      PYTHONDONTWRITEBYTECODE: '1',
      PORT: String(port),
      MODEL_URL: model.url,
      MODEL_NAME: model.name,
      TTFT_SNIPPET: tag.snippet,
      ...env,
    },
  });
  lifetime.after(() => running.child.kill('SIGKILL') && running.exited);
  const answers = async (): Promise<boolean> => {
    if (running.child.exitCode !== null) throw new Error(`${app} ended: ${running.stdout}${running.stderr}`);
    return fetch(`http://127.0.0.1:${port}/`).then(
      ({ ok }) => ok,
      () => false,
    );
  };
  await until(app, answers, STARTUP_LIMIT_MS);
}
