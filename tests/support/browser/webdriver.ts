// Starts Chromium, Firefox or WebKit through WebDriver, the one protocol that all three speak.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CHROMIUM_FLAGS, findChromium } from '../chromium';
import { freePort } from '../loopback';
import { IS_ROOT } from '../processes';
import type { Command } from '../programs';
import { until } from '../until';

export type Engine = 'chromium' | 'firefox' | 'webkit';
type Call = <Value>(method: 'GET' | 'POST' | 'DELETE', path: string, body?: object) => Promise<Value>;

export interface Session {
  engine: Engine;
  /** A command of WebDriver, by its path within the session. */
  call: Call;
  quit(): Promise<void>;
}

const FLAGS = [
  ...CHROMIUM_FLAGS,
  '--headless',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-dev-shm-usage',
  '--ignore-certificate-errors',
  ...(IS_ROOT ? ['--no-sandbox'] : []),
];

const DRIVERS: Record<Engine, () => { command: Command; capabilities: object }> = {
  chromium: () => ({
    command: ['chromedriver'],
    capabilities: { 'goog:chromeOptions': { binary: findChromium(), args: FLAGS } },
  }),
  firefox: () => ({
    command: ['geckodriver', '--websocket-port=0'],
    capabilities: {
      // By default it cuts off whichever script is running when a closed tab's process is told to exit.
      'moz:firefoxOptions': { args: ['-headless'], prefs: { 'dom.abort_script_on_child_shutdown': false } },
    },
  }),
  webkit: () => ({ command: ['xvfb-run', '--auto-servernum', 'WebKitWebDriver'], capabilities: {} }),
};

export function parseEngine(name: string): Engine {
  if (!Object.hasOwn(DRIVERS, name))
    throw new Error(`ENGINE must be one of ${Object.keys(DRIVERS).join(', ')}`);
  return name as Engine;
}

/** Runs a driver until this process exits. */
async function startDriver([program, ...args]: Command): Promise<Call> {
  const port = await freePort();
  // In a group of its own, so that the browser and its display end with it.
  const driver = spawn(program, [...args, `--port=${port}`], { stdio: 'ignore', detached: true });
  await once(driver, 'spawn');
  process.once('exit', () => driver.pid && process.kill(-driver.pid, 'SIGTERM'));
  driver.unref();

  const request: Call = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      headers: { 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${method} ${path}: ${value.error}: ${value.message}`);
    return value;
  };
  await until(`${program} listens`, () => request('GET', '/status').catch(() => false));
  return request;
}

export async function launch(engine: Engine): Promise<Session> {
  const { command, capabilities } = DRIVERS[engine]();
  const request = await startDriver(command);
  const alwaysMatch = { ...capabilities, acceptInsecureCerts: true, timeouts: { script: 120_000 } };
  const { sessionId } = await request<{ sessionId: string }>('POST', '/session', {
    capabilities: { alwaysMatch },
  });
  const call: Call = (method, path, body) => request(method, `/session/${sessionId}${path}`, body);
  return { engine, call, quit: () => call('DELETE', '') };
}
