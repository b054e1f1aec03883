import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import type { Lifetime } from './lifetime';
import { which } from './programs';

export const CHROMIUM_FLAGS = ['--disable-gpu', '--disable-quic'];

export function findChromium(): string {
  const path = process.env.CHROMIUM ?? which('chromium');
  if (!path) throw new Error('Chromium is missing. Install it, or set CHROMIUM to its path');
  return path;
}

export function launchChromium(args: string[]): Promise<Browser> {
  return chromium.launch({ executablePath: findChromium(), args });
}

/** A page in a new Chromium, which `t.after` closes. Uncaught errors and CSP violations go to `problems`. */
export async function openPage(
  t: Lifetime,
  options: BrowserContextOptions = {},
): Promise<{ page: Page; problems: string[] }> {
  const browser = await launchChromium(CHROMIUM_FLAGS);
  t.after(() => browser.close());
  const page = await (await browser.newContext(options)).newPage();
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on(
    'console',
    (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()),
  );
  return { page, problems };
}
