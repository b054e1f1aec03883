import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openPage } from '../support/chromium';
import { Machine } from '../support/collector';
import { result } from '../support/lab';
import { serveModel } from '../support/model';
import { DONE, play, say } from '../support/replies';

test("the doctor's verdicts on another origin are those of a real browser", async (t) => {
  const machine = new Machine(t);
  const { origin } = await serveModel(t, ({ response }) => response.end());
  const { page } = await openPage(t);
  await page.goto(origin);
  const allow = (from: string, headers: string, more = {}) => ({
    'Access-Control-Allow-Origin': from,
    'Access-Control-Allow-Headers': headers,
    ...more,
  });
  const credentials = { 'Access-Control-Allow-Credentials': 'true' };
  const cases: [headers: object, hasCookies: boolean, isAllowed: boolean, isTimed?: boolean][] = [
    [{}, false, false],
    [allow('*', '*', { 'Timing-Allow-Origin': '*' }), false, true, true],
    [
      allow(origin, 'X-Team, Content-Type', { 'Timing-Allow-Origin': `https://a.example, ${origin}` }),
      false,
      true,
      true,
    ],
    [allow(origin, '*', { 'Timing-Allow-Origin': `${origin}/` }), false, true, false],
    [allow(origin, 'content-type'), false, false],
    [allow(`${origin}/`, '*'), false, false],
    [allow('*, *', '*'), false, false],
    [allow('*', 'content-type,x-team', credentials), true, false],
    [allow(origin, '*', credentials), true, false],
    [allow(origin, 'content-type,x-team'), true, false],
    [allow(origin, 'content-type,x-team', credentials), true, true, false],
  ];
  for (const [headers, hasCookies, isAllowed, isTimed] of cases) {
    const { url, calls } = await serveModel(t, ({ response }) => play(response, [say('Hi'), DONE], headers));
    const inBrowser = await page.evaluate(
      async ([url, credentials]) => {
        const headers = { 'Content-Type': 'application/json', 'X-Team': 'a' };
        const init = { method: 'POST', body: '{}', headers, credentials } as RequestInit;
        if (
          !(await fetch(url, init).then(
            (response) => response.text(),
            () => '',
          ))
        )
          return [false, undefined];
        while (!performance.getEntriesByName(url).length) await new Promise((done) => setTimeout(done, 10));
        return [true, (performance.getEntriesByName(url)[0] as PerformanceResourceTiming).requestStart > 0];
      },
      [url, hasCookies ? 'include' : 'omit'],
    );
    const cookie = hasCookies ? ['-H', 'Cookie: a=1'] : [];
    const { checks } = await result(machine, `doctor ${url} --origin ${origin} -H X-Team:a`, ...cookie);
    const isOk = (name: string) =>
      checks.find((check: { name: string }) => check.name === name).level === 'ok';
    const byDoctor = [isOk('cors'), isOk('cors') ? isOk('timing_allow_origin') : undefined];
    assert.deepEqual([inBrowser, byDoctor], Array(2).fill([isAllowed, isTimed]), JSON.stringify(headers));
    const asked = calls.flatMap(({ request }) => request.headers['access-control-request-headers'] ?? []);
    assert.deepEqual(asked, Array(2).fill('content-type,x-team'));
  }
});
