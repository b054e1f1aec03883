import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

export function launchChromium(args: string[]) {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args });
}

/** A page in a new Chromium, which `t.after` closes. Uncaught errors and CSP violations go to `problems`. */
export async function openPage(t, options = {}) {
  const browser = await launchChromium(['--disable-gpu', '--disable-quic']);
  t.after(() => browser.close());
  const page = await (await browser.newContext(options)).newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on(
    'console',
    (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()),
  );
  return { page, problems };
}
