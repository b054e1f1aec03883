import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openPage } from '../support/chromium';
import { Machine, sample } from '../support/collector';
import { dice, HOUR_MS, importInto } from '../support/traffic';

const TURNS = 900;
/** Of the three days, the last six hours. */
const CHANGED = TURNS - TURNS / 12;

function turns(change) {
  const roll = dice();
  const pick = (...values) => values[Math.floor(roll() * values.length)];
  return Array.from({ length: TURNS }, (_, at) => {
    const turn = {
      time: new Date(Date.now() - ((TURNS - at) * 72 * HOUR_MS) / TURNS).toISOString(),
      ...{
        release: '1',
        protocol: 'h2',
        buffered: false,
        country: pick('DE', 'AU'),
        backend: pick('a', 'b'),
      },
      ...{ model: roll() < 0.15 ? 'large' : 'small', cache: roll() < 0.2 ? 'miss' : 'prefix' },
      ...{ context_tokens: roll() < 0.15 ? 5000 : 500, first_byte_ms: 30 },
      ...{
        tls_ms: 10,
        render_ms: 15,
        queue_ms: 10,
        retrieval_ms: 40,
        transit_ms: 20,
        prefill_ms: 200,
        tool_ms: 0,
      },
    };
    Object.assign(turn, change(at >= CHANGED, turn, roll()));
    if (turn.outcome)
      return sample({ time: turn.time, release: '1', backend: turn.backend, outcome: turn.outcome });
    for (const isSlow of [turn.model === 'large', turn.cache === 'miss', turn.context_tokens > 500])
      turn.prefill_ms += isSlow ? 250 : 0;
    for (const phase of ['tls_ms', 'render_ms', 'retrieval_ms', 'prefill_ms'])
      turn[phase] *= 0.8 + 0.4 * roll();
    const wait_ms = turn.queue_ms + turn.retrieval_ms + turn.transit_ms + turn.prefill_ms;
    const ttft_ms = turn.tls_ms + wait_ms + turn.render_ms;
    return sample({ ...turn, wait_ms, ttft_ms, final_answer_ms: ttft_ms + turn.tool_ms });
  });
}

/** Each is given whether the turn is in the last six hours, the turn, and a throw of the dice. */
const PLANTED = {
  release: (late) => late && { release: '2', retrieval_ms: 1400 },
  queueing: (late) => late && { queue_ms: 400 },
  capacity: (late) => late && { prefill_ms: 600 },
  slower: (late, { backend }) => late && backend === 'b' && { tls_ms: 500 },
  failing: (late, { backend }, luck) => late && backend === 'b' && luck < 0.6 && { outcome: 'error' },
  cache: (late) => late && { cache: 'miss' },
  prompts: (late, _, luck) => late && luck < 0.9 && { context_tokens: 5000 },
  mix: (late, _, luck) => late && luck < 0.7 && { model: 'large' },
  distance: (_, { country }) => country === 'AU' && { transit_ms: 300, tls_ms: 150 },
  retrieval: () => ({ retrieval_ms: 900 }),
  rendering: () => ({ render_ms: 500 }),
  tools: () => ({ tool_ms: 12_000 }),
  buffered: (_, __, luck) => luck < 0.3 && { buffered: true, queue_ms: 2000 },
  timing_hidden: (_, __, luck) => luck < 0.8 && { protocol: undefined },
};

const figuresIn = (text) => text.match(/\d[\d,]*(\.\d+)?(%| ms| s\b| turns)/g) ?? [];

test("every kind of finding opens a view with the finding's own figures", async (t) => {
  const machine = new Machine(t);
  const collector = await machine.start('serve');
  const { page } = await openPage(t);
  await page.goto(collector.signInLink);
  const described = await (await fetch(`${collector.url}/openapi.json`)).json();
  const kinds = described.components.schemas.Finding.properties.kind.description.match(/(?<=`)\w+(?=`)/g);
  assert.deepEqual(Object.keys(PLANTED).toSorted(), kinds.toSorted());

  for (const [kind, change] of Object.entries(PLANTED)) {
    await t.test(kind, async () => {
      const site = kind.replace('_', '-');
      await collector.addSite(site);
      await importInto(machine, site, turns(change));
      const metric = kind === 'tools' ? 'final_answer_ms' : 'ttft_ms';
      const { findings } = await collector.api(`sites/${site}/insights?since=24h&metric=${metric}`);
      const finding = findings.find((found) => found.kind === kind);
      assert.ok(finding, JSON.stringify(findings));
      const figures = figuresIn(`${finding.sentence} ${finding.evidence}`);
      assert.ok(figures.length > 0);
      await page.goto(collector.url + finding.link);
      for (const figure of figures) {
        const shown = new RegExp(`(?<![\\d,.])${figure.replace('.', '\\.')}`);
        await page.getByRole('table').getByText(shown).first().waitFor({ timeout: 15_000 });
      }
    });
  }

  await t.test('longer prompts are said to wait longer only where they do', async () => {
    await collector.addSite('flat');
    await importInto(
      machine,
      'flat',
      turns(() => ({})).map((turn) => ({ ...turn, ttft_ms: turn.render_ms })),
    );
    for (const [site, period, said] of [
      ['prompts', '3d', 'The median rises by'],
      ['flat', '3d', 'differ by no more than chance'],
      ['prompts', '1h', 'This needs prompts of different sizes'],
    ]) {
      await page.goto(`${collector.url}/?site=${site}&view=breakdowns&since=${period}`);
      await page.getByText(said).waitFor();
    }
  });

  await t.test('the command line gives the same account, and explains a stretch', async () => {
    const explain = (...flags) => machine.ttft('explain', '--site', 'slower', ...flags);
    const [{ sentence }] = (await collector.api('sites/slower/insights')).findings;
    assert.equal(sentence, 'Turns with backend:b are slower than usual.');
    assert.ok((await explain()).includes(`${sentence} Since `));
    assert.match(await explain('--at-from', '5h', '--at-to', '1h'), /backend:b were slower.*mostly in TLS/);
    assert.match(await explain('--at-from', '20h', '--at-to', '8h'), /Nothing got worse/);
  });
});

test('today so far is held against the same hours, and each London is a place of its own', async (t) => {
  const machine = new Machine(t);
  const collector = await machine.start('serve');
  await collector.addSite('shop');
  const places = [
    { country: 'GB', subdivision: 'England', city: 'London', ttft_ms: 200 },
    { country: 'CA', subdivision: 'Ontario', city: 'London', ttft_ms: 900 },
  ];
  const ago = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();
  const steady = Array.from({ length: 288 }, (_, at) =>
    places.map((it) => sample({ ...it, time: ago(10 * at + 5) })),
  );
  await importInto(machine, 'shop', steady.flat());
  const { page } = await openPage(t);
  await page.goto(collector.signInLink);
  await page.goto(`${collector.url}/?from=${ago(300)}&to=${ago(300 - 1440)}`);
  await page.getByText('Compared with the same hours').waitFor();
  assert.match(await page.locator('.tiles').innerText(), /Turns\s+60\s+60 before/);
  // The hours that are still to come are no silence.
  await page.locator('.line path').first().waitFor({ state: 'attached' });
  assert.equal(await page.getByText('no turn has come').count(), 0);

  await page.goto(`${collector.url}/?view=regions&by=city&sort=-excess`);
  const canada = page.getByRole('row', { name: 'London, Ontario, Canada' });
  assert.match(await canada.innerText(), /\+700 ms/);
  assert.match(
    await page.getByRole('row', { name: 'London, England, United Kingdom' }).innerText(),
    /−700 ms/,
  );
  await canada.getByRole('link').click();
  const filters = new URL(page.url()).searchParams.getAll('where');
  assert.deepEqual(filters, ['city:London', 'country:CA', 'subdivision:Ontario']);
});
