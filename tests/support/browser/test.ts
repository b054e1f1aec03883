// One browser for all tests of a process. ENGINE names it.

import assert from 'node:assert/strict';
import { after, type TestContext, type TestOptions, test } from 'node:test';
import { HELLO, reply, type Step } from '../replies';
import { type SiteSetup, serveSite, tag } from './site';
import { Tab } from './tab';
import { launch, parseEngine, type Session } from './webdriver';

export interface Setup extends Partial<SiteSetup> {
  /** Of the probe's tag, which is the default `head`. */
  attributes?: string;
  /** What `/api/reply` plays. */
  steps?: Step[];
  waitForWasm?: boolean;
}

/** Serves a chat page and loads it. */
export type Open = (setup?: Setup) => Promise<Tab>;

export const engine = parseEngine(process.env.ENGINE ?? 'chromium');

let browser: Promise<Session> | undefined;
after(async () => (await browser)?.quit());

/** A test that also fails if an exception or a rejection reaches its last page. */
export function browserTest(
  name: string,
  body: (open: Open, context: TestContext) => Promise<void>,
  options: TestOptions = {},
): void {
  test(`${engine}: ${name}`, options, async (context) => {
    browser ??= launch(engine);
    const session = await browser;
    let tab: Tab | undefined;
    const open: Open = async (setup = {}) => {
      const { attributes, head = tag(attributes), steps = HELLO, waitForWasm = true } = setup;
      const routes = { '/api/reply': reply(steps), ...setup.routes };
      tab = new Tab(session, await serveSite(context, { ...setup, head, routes }));
      await tab.go(tab.site.url);
      if (waitForWasm) await tab.run(() => window.loadWasm());
      return tab;
    };
    await body(open, context);
    assert.ok(tab, 'the test opened no page');
    await tab.assertNoProblems();
  });
}
