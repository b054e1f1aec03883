// Python servers, from the packages that scripts/test-browsers installs.

import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Lifetime } from '../lifetime';
import { freePort } from '../loopback';
import { ROOT } from '../paths';
import { needs, scratchFolder, start } from '../programs';
import { until } from '../until';

const PROGRAMS = join(process.env.PYTHON_APPS ?? '', 'bin');
const STARTUP_LIMIT_MS = 180_000;

export const needsPython = needs({
  name: 'the Python packages of scripts/test-browsers',
  isPresent: () => existsSync(join(PROGRAMS, 'uvicorn')),
});

async function serve(t: Lifetime, cwd: string, modelUrl: string, command: string): Promise<string> {
  const [program = '', ...args] = command.split(' ');
  const port = await freePort();
  const env = {
    PATH: process.env.PATH,
    HOME: cwd,
    OPENAI_BASE_URL: modelUrl,
    OPENAI_API_KEY: 'none',
    REGION: 'fra',
    LANGGRAPH_CLI_NO_ANALYTICS: '1',
    LANGGRAPH_NO_VERSION_CHECK: 'true',
    LANGSMITH_TRACING: 'false',
  };
  const server = start(join(PROGRAMS, program), [...args, `--port=${port}`], { cwd, env });
  t.after(() => server.child.kill('SIGKILL') && server.exited);
  const url = `http://127.0.0.1:${port}`;
  const answers = (): Promise<unknown> => {
    if (server.child.exitCode !== null) throw new Error(server.stdout + server.stderr);
    return fetch(url).catch(() => false);
  };
  await until(program, answers, STARTUP_LIMIT_MS);
  return url;
}

export function serveLangGraph(t: Lifetime, modelUrl: string): Promise<string> {
  const folder = scratchFolder();
  copyFileSync(join(ROOT, 'tests/support/python/graph.py'), join(folder, 'graph.py'));
  const config = { dependencies: ['.'], graphs: { agent: './graph.py:graph' } };
  writeFileSync(join(folder, 'langgraph.json'), JSON.stringify(config));
  return serve(t, folder, modelUrl, 'langgraph dev --no-browser --no-reload');
}

/** The very text of the manual's recipe. */
export function serveRecipe(t: Lifetime, modelUrl: string): Promise<string> {
  const folder = scratchFolder();
  const [, recipe = ''] =
    readFileSync(join(ROOT, 'docs/server.md'), 'utf8').match(/```python\n(.*?)```/s) ?? [];
  writeFileSync(join(folder, 'main.py'), recipe);
  return serve(t, folder, modelUrl, 'uvicorn main:app');
}
