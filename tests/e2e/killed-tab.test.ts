import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openPage } from '../support/chromium';
import { Machine, until } from '../support/collector';
import { serveHttp } from '../support/loopback';
import { sql } from '../support/postgres';
import { HANG, ROLE, reply, say } from '../support/replies';
import { assertFields } from '../support/samples';

test('a tab that is killed during a hang is seen waiting, and then stored as inferred', async (t) => {
  const machine = new Machine(t);
  const upstream = await serveHttp(t, reply([ROLE, HANG, say('Never')]));
  const demo = await machine.start('demo', '--upstream', upstream, '--model', 'stuck');
  const { page } = await openPage(t);
  await page.goto(demo.signInLink);
  const chat = await page.context().newPage();
  await chat.goto(`${demo.url}/demo`);
  await chat.getByLabel('Message').fill('Hello');
  await chat.keyboard.press('Enter');
  await page.getByText('1 waiting now').waitFor();

  // The page gets no event, as when a phone frees its memory.
  const session = await chat.context().newCDPSession(chat);
  await Promise.all([chat.waitForEvent('crash'), void session.send('Page.crash').catch(() => {})]);
  assert.deepEqual((await demo.api('sites/demo/samples')).samples, []);
  sql(machine, "UPDATE open_turns SET heard_at = heard_at - interval '4 minutes'");
  const stored = await until('the sample', async () => (await demo.api('sites/demo/samples')).samples[0]);
  assertFields(stored, { outcome: 'abandoned', left_during: 'wait', inferred: true, browser: 'Chrome' });
  assert.ok(stored.e2e_ms >= 10_000);
  assert.equal((await demo.api('sites/demo/waiting')).waiting, 0);
});
