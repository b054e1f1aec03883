// The dashboard leads from a question to its answer, and does not mislead on the way.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Machine, sample } from '../support/collector';
import { Dashboard } from '../support/dashboard';
import { ago, HOUR_MS, importInto, traffic } from '../support/traffic';

const end = '2026-06-10T12:00:00Z';
const LAST_DAY = `from=2026-06-09T12:00:00Z&to=${end}`;
const [INCIDENT, HEALTHY] = ['incident', 'healthy'].map((site) => `site=${site}&${LAST_DAY}`);
const LONG_TURN = 'a'.repeat(32);
const TRACE = 'b'.repeat(32);

test('reading the dashboard', async (t) => {
  const machine = new Machine(t);
  const collector = await machine.start('serve');
  const earlier = ago(6 * HOUR_MS);
  const sites = {
    incident: traffic({ turns: 3000, hours: 72, end, incidentHours: 8 }),
    healthy: traffic({ turns: 3000, hours: 72, end }),
    few: traffic({ turns: 20, hours: 20 }),
    odd: [
      ...Array.from({ length: 100 }, () =>
        sample({ time: earlier, ttft_ms: 8000, model: '=1+1', tags: { customer: 'Müller' } }),
      ),
      ...Array.from({ length: 40 }, () => sample({ time: earlier, ttft_ms: 9000 })),
      sample({
        ...{ id: LONG_TURN, time: ago(100 * HOUR_MS), trace_id: TRACE },
        ...{ wait_ms: 880, retrieval_ms: 600, render_ms: 20, ttft_ms: 900, e2e_ms: 175_000 },
      }),
    ],
  };
  for (const [name, turns] of Object.entries(sites)) {
    await collector.addSite(name, { retention_days: 3650 });
    await importInto(machine, name, turns);
  }
  const it = await Dashboard.open(t, collector, { timezoneId: 'Asia/Kolkata' });
  const { page } = it;
  const plot = page.getByRole('group', { name: 'over time' });
  async function drag(from, to) {
    const { x, y, width } = await plot.boundingBox();
    await page.mouse.move(x + from * width, y + 100);
    await page.mouse.down();
    await page.mouse.move(x + to * width, y + 100, { steps: 3 });
    await page.mouse.up();
  }

  await t.test('the overview tells an incident from a healthy day, and from too few turns', async () => {
    for (const [site, sentence, tail, why] of [
      [
        INCIDENT,
        /1 in 20 waits [\d.]+ s or more, past your objective, and since .* some turns are slower\.$/,
        /↑ \d+% worse/,
        /^Since .*, retrieval takes longer for model large\./,
      ],
      [
        HEALTHY,
        /1 in 20 waits \d+ ms or more, within your objective\.$/,
        /no clear change/,
        /^Nothing got worse/,
      ],
      ['site=few', /going by only \d+ turns/, /too few to be sure/, /^Too few turns to tell/],
    ]) {
      await it.go(site);
      assert.match(await it.card('Headline').getByRole('heading').innerText(), sentence);
      assert.match(await page.locator('.tiles > div').nth(1).innerText(), tail);
      assert.match(await it.card('Explanation').innerText(), why);
    }
  });

  await t.test('a cause leads to its turns, and a release is marked only where it is new', async () => {
    await it.go(INCIDENT);
    await page.getByRole('group', { name: /over time\. Release 2 from [^R]*$/ }).waitFor();
    await it.link('See these turns').click();
    await it.button('Model is large').waitFor();
    await it.card('Table: Turns').getByRole('link').first().click();
    assert.match(await page.getByRole('list', { name: 'Timeline' }).innerText(), /Retrieval\s+1\.5\d s/);
  });

  await t.test('dragging explains a stretch or zooms in on it, and so do the keys', async () => {
    await it.go(INCIDENT);
    await drag(0.15, 0.4);
    await it.link('Explain').click();
    await it.card('Explanation').getByText('Nothing got worse than usual from').waitFor();
    await drag(0.9, 0.75);
    await it.link('Explain').click();
    await it
      .card('Explanation')
      .getByText(/^From .*retrieval took longer for model large/)
      .waitFor();

    await plot.focus();
    for (const key of ['Home', 'ArrowRight', 'Shift+ArrowRight', 'Shift+ArrowRight', 'Tab', 'Tab', 'Enter'])
      await page.keyboard.press(key);
    const [from, to] = ['from', 'to'].map((name) => Date.parse(it.parameter(name)[0]));
    assert.deepEqual([to - from, it.parameter('at_from')], [0.75 * HOUR_MS, []]);
  });

  await t.test('the chart is split by a tag, or is a heatmap', async () => {
    await it.go(INCIDENT);
    await it.pick('Split by', 'plan', 'Tag plan');
    await page.locator('.line.series-1').waitFor();
    assert.deepEqual(
      (await page.locator('.trend .legend li').allInnerTexts()).map((name) => name.trim()).toSorted(),
      ['Failed or gave up', 'free', 'team'],
    );
    await it.link('Heatmap').click();
    await page.locator('.heat rect').nth(200).waitFor();
  });

  await t.test('an interval with empty neighbours is a dot, on an axis of one unit', async () => {
    await it.go('site=odd');
    await it.sees('no turn has come since');
    const { width, height } = await page.locator('.line.typical circle').boundingBox();
    assert.ok(width >= 8 && height >= 8);
    assert.deepEqual(await page.locator('.y-tick text').allTextContents(), [
      '0 s',
      '2 s',
      '4 s',
      '6 s',
      '8 s',
    ]);
  });

  await t.test('of a metric where more is better, the slow tail is shown', async () => {
    await it.go(`${HEALTHY}&metric=tokens_per_s`);
    assert.match(
      await it.card('Headline').getByRole('heading').innerText(),
      /typically (4|5)\d\S* and 1 in 20 has 2\d\S* or less/,
    );
    await it.go(`${HEALTHY}&metric=turn&view=compare`);
    await it.sees('Too few turns to tell');
    await it.go(`${HEALTHY}&metric=input_tokens`);
    assert.equal(await it.card('Explanation').count(), 0);
  });

  await t.test('times follow every zone that a browser can report', async () => {
    for (const zone of await page.evaluate(() => Intl.supportedValuesOf('timeZone')))
      await collector.api(
        `sites/few/report?since=1m&by=none&interval=1d&timezone=${encodeURIComponent(zone)}`,
      );
    for (const timeZone of ['+00:00', 'Etc/Unknown', undefined]) {
      const tab = await page.context().newPage();
      await tab.addInitScript(
        `Intl.DateTimeFormat.prototype.resolvedOptions = () => (${JSON.stringify({ timeZone })})`,
      );
      await tab.goto(`${collector.url}/?site=few`);
      await tab.locator('.line circle').first().waitFor();
      await tab.close();
    }
  });

  await t.test('the map is coloured against the objective, so a healthy spread is all green', async () => {
    const shades = async (query) => {
      await it.go(`view=regions&${query}`);
      await page.locator('.map g').first().waitFor();
      return [
        ...new Set(
          await page.locator('.map g').evaluateAll((all) => all.map((one) => one.getAttribute('class'))),
        ),
      ].toSorted();
    };
    assert.ok((await shades(HEALTHY)).every((shade) => /objective-[01]/.test(shade)));
    assert.ok((await shades(INCIDENT)).every((shade) => /objective-[34]/.test(shade)));
    assert.deepEqual(await shades('site=few'), ['shade-few']);
  });

  await t.test(
    'places are ranked by excess wait, name their country, and skip a level without data',
    async () => {
      await it.go(`${HEALTHY}&view=regions`);
      assert.deepEqual(await it.namesIn('First token by country'), [
        'Singapore',
        'United States',
        'France',
        'Germany',
        'All turns',
      ]);
      await page.locator('.map [data-acts=SG] circle').click();
      await it.card('Table: First token by city').getByRole('link', { name: 'Singapore' }).click();
      await it.link('Singtel, Singapore').waitFor();
      await it.link('Country').click();
      await it.link('France').click();
      await it.sees('These turns have no finer place');
    },
  );

  await t.test('one box takes values, "is not", several values, tags and numbers', async () => {
    await it.go(HEALTHY);
    await it.pick('Filter', 'germ', 'Country is Germany');
    await it.pick('Filter', 'Country is fra', 'Country is France');
    await it.pick('Filter', 'TEAM', 'Tag plan is team');
    await it.pick('Filter', 'city is not berlin, munch', 'City is not Berlin or München');
    await it.field('Filter').fill('first token > soon');
    await page.locator('[role=option][data-highlighted]').waitFor();
    await page.keyboard.press('Enter');
    assert.equal(
      await page.getByRole('alert').innerText(),
      'First token takes one number, such as 800 ms or 2 s.',
    );
    await it.field('Filter').fill('');
    // With no pause between the keys, of which none may be lost.
    await page.keyboard.type('first token is over 0.3');
    await page.locator('[role=option][data-highlighted]', { hasText: '300 ms' }).waitFor();
    await page.keyboard.press('Enter');
    await it.button('First token is over 300 ms').waitFor();
    assert.deepEqual(it.parameter('where'), [
      'country:DE,FR',
      'tag.plan:team',
      'city!=Berlin,München',
      'ttft_ms>300',
    ]);
    const isLeft = (turn) => turn.country === 'FR' && turn.tags.plan === 'team' && turn.ttft_ms > 300.05;
    await it.settled();
    assert.match(
      await page.locator('.tiles').innerText(),
      new RegExp(`Turns\\s+${sites.healthy.slice(-1000).filter(isLeft).length}\\b`),
    );
  });

  await t.test('a range of dates shows its year, and can be reopened and cancelled', async () => {
    await it.go('site=few&from=2020-03-02T18:30Z&to=2020-03-05T18:30Z');
    const opener = page.getByRole('button', { name: /^Period: Mar 3\s–\s5, 2020$/ });
    await opener.click();
    assert.equal(await it.field('From').inputValue(), '2020-03-03T00:00');
    await it.field('Until').fill('2020-03-01T00:00');
    await it.button('Show').click();
    await it.sees('Make the end later than the start.');
    await it.button('Cancel').click();
    await opener.click();
    assert.equal(await it.field('Until').inputValue(), '2020-03-06T00:00');
    for (const day of ['March 10', 'March 11']) await page.getByRole('button', { name: day }).click();
    await it.button('Show').click();
    assert.deepEqual(
      ['from', 'to'].flatMap((name) => it.parameter(name)),
      ['2020-03-09T18:30:00.000Z', '2020-03-11T18:30:00.000Z'],
    );
  });

  await t.test("one comparison's dates show, and do not reach the next", async () => {
    await it.go(INCIDENT);
    await it.link('Compare with before').click();
    await page.getByRole('heading', { name: 'B is slower than A' }).waitFor();
    await it.link('Remove the dates of A').waitFor();
    await it.pick('Narrow A', 'eu-', 'Backend is eu-west');
    await it.pick('Narrow B', 'us-', 'Backend is us-east');
    await it.sees('B: Model is large, Backend is us-east');
    await page.getByRole('heading', { name: 'Cannot tell which is faster' }).waitFor();
    assert.deepEqual(it.parameter('a_from'), []);
  });

  await t.test('with no slices, Compare sets the period against the one before', async () => {
    for (const period of ['from=2020-03-03T12:00&to=2020-03-05T12:00Z', 'since=2d&to=2020-03-05T12:00Z']) {
      const answered = page.waitForResponse(/compare\?.*2020/);
      await it.go(`view=compare&${period}`);
      const { a, b } = await (await answered).json();
      assert.deepEqual([a.from, a.to, b.from], ['2020-03-01T12:00:00Z', b.from, '2020-03-03T12:00:00Z']);
    }
  });

  await t.test('a turn is found by its trace or id outside the period, and is drawn to its end', async () => {
    for (const [typed, option] of [
      [`00-${TRACE}-${'c'.repeat(16)}-01`, `Trace is ${TRACE}`],
      [LONG_TURN.toUpperCase(), `Id is ${LONG_TURN}`],
    ]) {
      await it.go('site=odd');
      await it.pick('Filter', typed, option);
      await it.card('Table: Turns').getByRole('link').click();
    }
    await page.reload();
    const steps = page.getByRole('list', { name: 'Timeline' }).getByRole('listitem');
    await steps.first().waitFor();
    const said = (await steps.allInnerTexts()).map((step) => step.replace(/\s+/g, ' '));
    assert.deepEqual(said, [
      'Wait for the server 880 ms',
      'Retrieval 600 ms',
      'Rendering 20 ms',
      'Rest of the reply 174.1 s',
    ]);
    const [track, rest] = await Promise.all(
      ['.track', '.track i'].map((part) => steps.last().locator(part).boundingBox()),
    );
    assert.ok(Math.abs(rest.x + rest.width - track.x - track.width) < 1 && rest.width > 0.99 * track.width);
  });

  await t.test(
    'turns arrive live, failed and abandoned ones too, and are ordered by any metric',
    async () => {
      await it.go('site=few&view=turns');
      await collector.beacon('few', [
        sample({ outcome: 'error', error_kind: 'status', status: 429, e2e_ms: 70 }),
        sample({ outcome: 'abandoned', left_during: 'wait', e2e_ms: 31_000 }),
        sample({ ttft_ms: 1, tokens_per_s: 2 }),
      ]);
      await it.sees('Failed: status 429');
      await it.sees('Abandoned while waiting');
      await it.pick('Metric', 'tokens a', 'Tokens a second');
      await it.link('Slowest').click();
      await it.settled();
      assert.equal((await page.locator('tbody tr').first().getByRole('cell').allInnerTexts())[1], '2');
      await it.link('Left or stopped').click();
      assert.deepEqual([(await it.namesIn('Turns')).length, it.parameter('where')], [1, []]);
    },
  );

  await t.test(
    'a download has its own name, a byte order mark, the order on the screen and a named total',
    async () => {
      await it.go('site=odd&view=explore&sort=-p50');
      const byModel = await it.download('First token by model');
      assert.match(byModel.name, /^odd-first-token-by-model-last-24-hours-\d{4}-.*\.csv$/);
      assert.deepEqual([...byModel.bytes.subarray(0, 3)], [0xef, 0xbb, 0xbf]);
      const starts = byModel.lines.map((line) => line.split(',').slice(0, 2).join());
      assert.deepEqual(starts, ['Model,Typical (ms)', 'Unknown,9000', "'=1+1,8000", 'All turns,8000']);
      await it.pick('Break down by', 'cust', 'Tag customer');
      assert.match((await it.download('First token by tag customer')).lines[1], /^Müller,/);
    },
  );

  await t.test('the other percentiles and the intervals are one step away', async () => {
    await it.go(`${HEALTHY}&view=explore`);
    assert.doesNotMatch(await it.row('small'), / to /);
    await it.link('More figures').click();
    await it.link('p99').waitFor();
    assert.equal((await it.row('small')).match(/\d+ ms to \d+ ms/g).length, 5);
  });

  await t.test('sampling is not drawn as less traffic, and a phone does not hide lost turns', async () => {
    await collector.addSite('sampled');
    const turns = (count, hours, fields) =>
      Array(count)
        .fill(ago(hours * HOUR_MS))
        .map((time) => sample({ time, ...fields }));
    await importInto(machine, 'sampled', [
      ...turns(100, 9, { ttft_ms: 300 }),
      ...turns(10, 3, { sample_rate: 0.1, outcome: 'error' }),
    ]);
    await page.setViewportSize({ width: 360, height: 740 });
    await it.go('site=sampled');
    const heights = await page
      .locator('rect.volume')
      .evaluateAll((bars) => bars.map((bar) => bar.getAttribute('height')));
    assert.deepEqual(heights, [heights[0], heights[0]]);
    assert.match(
      await it.card('Table: First token by model').innerText(),
      /Failed or gave up\s+Samples.*9\.1%\s+110/s,
    );
    await page.setViewportSize({ width: 1280, height: 720 });
  });

  await t.test('links of the released dashboard open the same data', async () => {
    const { groups } = await collector.api(
      `sites/incident/report?by=model&metric=e2e_ms&where=country:de&${LAST_DAY}`,
    );
    const p90 = `${Math.round(groups[0].percentiles.p90.value / 10) / 100} s`;
    await it.go(`${INCIDENT}&view=breakdowns&by=model&metric=e2e_ms&where=country:de&sort=-p90`);
    assert.deepEqual(await it.namesIn('Whole reply by model'), ['large', 'small', 'All turns']);
    assert.ok((await it.row('small')).includes(`|${p90}\n`));

    const { samples } = await collector.api(`sites/incident/slowest?metric=prefill_ms&${LAST_DAY}`);
    await it.go(`${INCIDENT}&view=slowest&metric=prefill_ms`);
    assert.ok(
      (await it.card('Table: Turns').getByRole('link').first().getAttribute('href')).includes(samples[0].id),
    );
    for (const [query, shown] of [
      ['view=regions&by=subdivision&p=p99', 'Bavaria, Germany'],
      ['view=compare&a=model:small&b=model:large&hold=country', 'B is slower than A'],
      ['view=load', 'First token against load'],
      ['view=patience&a=model:small&b=model:large', 'What slowness costs'],
      ['view=alerts', 'Nothing is firing'],
      ['view=settings', 'Objectives'],
      ['view=add-site', 'Address of its pages'],
    ]) {
      await it.go(`${INCIDENT}&${query}`);
      await it.sees(shown);
    }
  });

  await t.test('those who left during a tool have given up, in the tile and in each row', async () => {
    await collector.addSite('agent', { headline_metric: 'final_answer_ms' });
    const early = { ttft_ms: 300, answer_ms: 300, timezone: 'Asia/Tokyo' };
    await collector.beacon('agent', [
      sample({ ...early, outcome: 'stopped', left_during: 'tool' }),
      sample({ ...early, outcome: 'stopped', left_during: 'answer', final_answer_ms: 900 }),
      ...[800, 900].map((ms) => sample({ ...early, final_answer_ms: ms })),
    ]);
    await it.go('site=agent&metric=ttft_ms');
    await it.sees('25.0% gave up before the final answer');
    const findings = page.waitForRequest(/insights.*metric=final_answer_ms/);
    await it.go('site=agent');
    await findings;
    assert.match(await page.locator('.tiles').innerText(), /Failed or gave up\s+25\.0%/);
    await it.visit('Regions');
    assert.match(await it.row('Japan'), /\|25\.0%\|4\|/);
    assert.deepEqual(it.problems, []);
  });
});
