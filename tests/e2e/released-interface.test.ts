// The first promise: a program that was written against a release keeps working.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CORRECTIONS } from '../promises/corrections';
import { Database } from '../promises/database';
import { Fixture, fixtures } from '../promises/fixture';
import { commandBreaks, readCommands } from '../promises/flags';
import type { Json } from '../promises/formats';
import { open } from '../promises/installation';
import { apiBreaks } from '../promises/openapi';
import { packageBreaks, readDeclarations } from '../promises/package-types';
import { beaconsOfPage } from '../promises/page';
import { type Exchange, nameOf, type Question } from '../promises/questions';
import { type Answers, breaksIn, replay } from '../promises/replay';
import { Machine, ROOT } from '../support/collector';

/** What the page, its tag and its server say of a turn. How the probe works out the rest may improve. */
const TOLD = `outcome release sample_rate route model backend cache trace_id tags inflight queue_ms prefill_ms
  input_tokens output_tokens first_token_kind`.split(/\s+/);

function toldIn(beacons: Question[]): Json[] {
  const bodies = beacons.flatMap((one) =>
    'request' in one && one.request === 'POST /v1/samples' ? [one.body] : [],
  );
  return bodies.map((body) => {
    const { site, samples } = JSON.parse(`${body}`);
    const told = Object.entries(samples[0]).filter(([name]) => TOLD.includes(name));
    const timed = ['ttft_ms', 'feedback_ms']
      .filter((name) => name in samples[0])
      .map((name) => [name, 'timed']);
    return { site, ...Object.fromEntries([...told, ...timed]) };
  });
}

test('the interface of each release', async (t) => {
  const machine = new Machine(t);
  const [postgres, commands, declarations] = await Promise.all([
    Database.start(t),
    readCommands((...words) => machine.ttft(...words)),
    readDeclarations(ROOT),
  ]);
  for (const fixture of fixtures()) {
    const { name } = fixture;
    const today = await open(t, postgres, fixture);

    await t.test(`the routes and schemas of ${name} are kept`, async () => {
      const document = await (await fetch(`${today.url}/openapi.json`)).json();
      assert.deepEqual(apiBreaks(fixture.json('openapi.json.gz'), document), []);
    });

    await t.test(`the commands, flags, variables and defaults of ${name} are kept`, () => {
      assert.deepEqual(commandBreaks(fixture.json('commands.json.gz'), commands), []);
    });

    await t.test(`the npm package can stand in for that of ${name}`, () => {
      assert.equal(packageBreaks(fixture.json('package-types.json'), declarations), '');
    });

    await t.test(`requests and commands that make changes are answered as by ${name}`, async () => {
      assert.deepEqual(await replay(fixture, today, fixture.json<Answers>('answers.json.gz').changes), []);
    });

    await t.test(`the beacons of ${name} are stored as it stored them`, async () => {
      assert.deepEqual(await replay(fixture, today, fixture.json('beacons.json')), []);
    });

    await t.test(`a page with the stub, attributes and calls of ${name} is measured`, async (t) => {
      const beacons = await beaconsOfPage(t, fixture, today.url);
      const released = toldIn(fixture.json('beacons.json'));
      assert.deepEqual(breaksIn(fixture, 'page.html', [released, toldIn(beacons)]), []);
    });

    await today.stop();
  }
});

test('each corrected result is one that a release gave', () => {
  for (const { release, question } of CORRECTIONS) {
    const fixture = new Fixture(release);
    const { reads, changes } = fixture.json<Answers>('answers.json.gz');
    const asked = [...reads, ...changes, ...fixture.json<Exchange[]>('beacons.json')].map(nameOf);
    const files = ['export.csv', 'export.jsonl', 'notice.json', 'page.html'];
    assert.ok([...asked, ...files].includes(question), `${release} was never asked ${question}`);
  }
});
