// One browser for all tests of a process. ENGINE names it.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { HELLO, reply } from '../../support/replies';
import { serve, tag } from './site.js';
import { Tab } from './tab.js';
import { launch } from './webdriver.js';

export const engine = process.env.ENGINE ?? 'chromium';

let browser;
after(async () => (await browser)?.quit());

/**
 * A test that gets `open(setup)`, which serves a chat page and loads it. It fails if an exception or
 * a rejection reaches the page. `/api/reply` plays `setup.steps`.
 */
export function browserTest(name, body, options = {}) {
  test(`${engine}: ${name}`, options, async (context) => {
    browser ??= launch(engine);
    const session = await browser;
    let tab;
    const open = async ({
      attributes,
      head = tag(attributes),
      steps = HELLO,
      routes,
      waitForWasm = true,
      ...rest
    } = {}) => {
      const site = await serve({ head, routes: { '/api/reply': reply(steps), ...routes }, ...rest });
      context.after(site.close);
      tab = new Tab(session, site);
      await tab.go(site.url);
      if (waitForWasm) await tab.run(() => loadWasm());
      return tab;
    };
    await body(open, context);
    assert.deepEqual(await tab.run(() => window.problems ?? []), []);
  });
}
