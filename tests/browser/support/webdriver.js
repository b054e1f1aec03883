// Starts Chromium, Firefox or WebKit through WebDriver, the one protocol that all three speak.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { freePort } from '../../support/loopback';
import { until } from '../../support/until';

const CHROMIUM_FLAGS = [
  '--headless',
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-dev-shm-usage',
  '--ignore-certificate-errors',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

const ENGINES = {
  chromium: { command: ['chromedriver'], capabilities: { 'goog:chromeOptions': { args: CHROMIUM_FLAGS } } },
  firefox: {
    command: ['geckodriver', '--websocket-port=0'],
    capabilities: {
      // By default it cuts off whichever script is running when a closed tab's process is told to exit.
      'moz:firefoxOptions': { args: ['-headless'], prefs: { 'dom.abort_script_on_child_shutdown': false } },
    },
  },
  webkit: { command: ['xvfb-run', '--auto-servernum', 'WebKitWebDriver'], capabilities: {} },
};

/** Returns `call(method, path, body)` for the new session, and `quit()`. */
export async function launch(engine) {
  if (!ENGINES[engine]) throw new Error(`ENGINE must be one of ${Object.keys(ENGINES).join(', ')}`);
  const { command, capabilities } = ENGINES[engine];
  const port = await freePort();
  // In a group of its own, so that the browser and its display end with it.
  const driver = spawn(command[0], [...command.slice(1), `--port=${port}`], {
    stdio: 'ignore',
    detached: true,
  });
  await once(driver, 'spawn');
  const kill = () => process.kill(-driver.pid, 'SIGTERM');
  process.once('exit', kill);
  driver.unref();

  async function request(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      headers: { 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${method} ${path}: ${value.error}: ${value.message}`);
    return value;
  }

  await until(`${command[0]} listens`, () => request('GET', '/status').catch(() => false));
  const alwaysMatch = { ...capabilities, acceptInsecureCerts: true, timeouts: { script: 120_000 } };
  const { sessionId } = await request('POST', '/session', { capabilities: { alwaysMatch } });
  const call = (method, path, body) => request(method, `/session/${sessionId}${path}`, body);
  return { engine, call, quit: () => call('DELETE', '') };
}
