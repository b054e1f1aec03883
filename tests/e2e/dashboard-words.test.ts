// The dashboard's sentences and readers, which need no browser.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { conditionName, readCondition, spellCondition } from '../../web/dashboard/pages/alerts/words';
import { headline, troubleNow } from '../../web/dashboard/pages/overview/sentence';
import { readFilter, spellFilter } from '../../web/dashboard/words/filters';
import { formatDuration, formatInterval } from '../../web/dashboard/words/format';
import { readDuration, readNumber } from '../../web/dashboard/words/typed';
import { dice } from '../support/traffic';

function figures([low, value, high], counts = {}) {
  const percentiles = { p50: { value: value && 400 }, p95: { low, value, high } };
  return { samples: 1000, measured: 1000, errors: 0, percentiles, ...counts };
}

test('the headline is sure of the objective only beyond chance, and never hides lost turns', () => {
  const ending = (...given) => headline('ttft_ms', figures(...given), 1000).replace(/^.* or more/, '');
  assert.equal(ending([1100, 1200, 1300]), ', past your objective.');
  assert.equal(ending([900, 1200, 1300]), ', perhaps past your objective.');
  assert.equal(ending([700, 800, 900]), ', within your objective.');
  assert.equal(ending([700, 800, null]), ', perhaps within your objective.');
  assert.equal(
    ending([700, 800, 900], { measured: 770, errors: 200, gave_up: 30 }),
    ', but 23.0% failed or gave up.',
  );
  assert.match(
    ending([1100, 1200, null], { samples: 9, measured: 9 }),
    /first token, going by only 9 turns\.$/,
  );
  assert.match(ending([], { measured: 0, errors: 1000 }), /^Every turn failed/);
  assert.match(headline('ttft_ms', figures([1100, 1200, 1300])), /1\.2 s or more\.$/);
});

test('any values survive being spelled as a filter', () => {
  const roll = dice();
  const some = (make) => Array.from({ length: 1 + Math.floor(3 * roll()) }, make);
  for (let trial = 0; trial < 500; trial++) {
    const values = some(() =>
      some(() => 'a,\\:= <'[Math.floor(7 * roll())])
        .join('')
        .trim(),
    );
    const filter = { field: 'model', sign: '!=', values };
    assert.deepEqual(readFilter(spellFilter(filter)), filter);
  }
  assert.deepEqual(readFilter('network:Amazon.com, Inc.').values, ['Amazon.com, Inc.']);
});

test('a rule is read into the editor and back unchanged', () => {
  for (const [when, name] of [
    ['p99.9 ttft_ms >= 2500 ms', 'First token (p99.9) over 2.5 s'],
    ['p5 tokens_per_s < 0.8x usual', 'Tokens a second (p5) under 0.8 times the usual'],
    ['gave up before answer_ms > 2.5%', 'Turns given up before the first answer over 2.5%'],
    ['waiting > 20', 'People waiting now over 20'],
    ['unusual silence', 'No turn comes, when some usually do'],
  ])
    assert.deepEqual([spellCondition(readCondition(when)), conditionName(when)], [when, name]);
});

test('numbers are read as people type them, or not at all', () => {
  for (const typed of ['1.5s', '1,5 s', '1500 MS', '1,500ms', '1 500 milliseconds', '0.025 min'])
    assert.equal(readDuration(typed), 1500, typed);
  for (const typed of ['1500', '1.500 ms', 'soon', '-2 s', ''])
    assert.equal(readDuration(typed), undefined, typed);
  assert.deepEqual(['30', ' .5', '1e3', '1,2,3'].map(readNumber), [30, 0.5, undefined, undefined]);
});

test('a duration has three digits, and an interval is rounded outwards', () => {
  assert.deepEqual(
    [0, 12.34, 999.4, 999.5, 1147, 175_000].map((ms) => formatDuration(ms)),
    ['0 ms', '12.3 ms', '999 ms', '1 s', '1.15 s', '175 s'],
  );
  assert.equal(formatInterval('ttft_ms', { value: 1150, low: 1149, high: 1151 }), '1.14 s to 1.16 s');
  assert.equal(formatInterval('ttft_ms', { value: 1100, low: 1100, high: 1100 }), '1.1 s');
});

test('what is wrong now is in the headline, however well the whole period went', () => {
  const series = (...counts) => counts.map((samples, hour) => ({ samples, time: `2026-01-05T0${hour}:00Z` }));
  const cause = { kind: 'failing', from: '2026-01-05T03:00Z' };
  assert.match(troubleNow(series(0, 30, 30, 0, 0), undefined, 0), /^no turn has come since/);
  assert.match(troubleNow(series(30, 30), { causes: [cause] }, 1), /^since .* more turns are lost$/);
  assert.equal(
    troubleNow(series(30, 30), { causes: [{ ...cause, to: '2026-01-05T04:00Z' }] }, 2),
    '2 alerts are firing',
  );
  for (const well of [series(30, 30, 0), series(1, 2, 0, 0, 0), []])
    assert.equal(troubleNow(well, { causes: [] }, 0), undefined);
  assert.match(
    headline('ttft_ms', figures([700, 800, 900]), 1000, '1 alert is firing'),
    /or more, but 1 alert is firing\.$/,
  );
  assert.equal(
    headline('input_tokens', figures([], { measured: 0, errors: 11 })),
    'No turn here has a measurement of input tokens.',
  );
});
