// Has a release store some of everything that it can store.

import assert from 'node:assert/strict';
import { until } from '../../support/collector';
import type { Installation } from '../installation';
import { type Request, send } from '../questions';
import { asLines, samples } from '../samples';

const SHOP_ORIGIN = 'https://shop.example';
const SLOW_TURNS = Array.from({ length: 8 }, (_, at) => ({
  id: `${at}`.padStart(32, 'b'),
  age_ms: 1000 * (at + 1),
  outcome: 'ok',
  ttft_ms: 3000 + 100 * at,
  timezone: 'Europe/Berlin',
}));

const beacon = (site: string, turns: object[], origin: string = SHOP_ORIGIN): Request => ({
  request: 'POST /v1/samples',
  headers: { origin },
  body: JSON.stringify({ v: 1, site, samples: turns }),
});

/** Its ids are in the database, so that a retry after the upgrade is known for one. */
export const STORED_BEACON = beacon('shop', SLOW_TURNS);

/** Runs a command that must succeed. Its words are split at spaces, except those in `whole`. */
type Ttft = (line: string, more?: { whole?: string; input?: string }) => Promise<string>;

async function addSites(ttft: Ttft): Promise<void> {
  await ttft(`site add shop --origin ${SHOP_ORIGIN},https://*.shop.example --retention-days 400
    --headline-metric answer_ms --trace-url https://traces.example/{trace_id}`);
  await ttft('site add discreet --retention-days 7 --location-precision country --drop trace_id,tags');
  await ttft('site add removed');
  await ttft('site remove removed');
  await ttft('objective set --site shop ttft_ms<=800ms');
  await ttft('objective set --site shop --where model:large tokens_per_s>=20');
}

async function addSamples(ttft: Ttft, release: Installation, start: Date): Promise<void> {
  await ttft('simulate --site trial --samples 600 --days 3');
  await ttft('import --site shop -', { input: asLines(samples(0, 21, start)) });
  await release.database.seal();
  await ttft('import --site shop -', { input: asLines(samples(100, 5, start)) });
  assert.ok((await send(release, STORED_BEACON)).ok);
}

async function addDrops(release: Installation): Promise<void> {
  await send(release, beacon('shop', SLOW_TURNS, 'https://elsewhere.example'));
  await send(release, beacon('shop', [{ ...SLOW_TURNS[0], ttft_ms: -1 }]));
  await send(release, beacon('nowhere', SLOW_TURNS, 'https://elsewhere.example'));
  await until('the drops to be saved', () => release.database.count('drops') === 3);
}

/** One alert goes on firing, with a notice that waits, and one has ended. */
async function addAlerts(ttft: Ttft, { database, pager }: Installation): Promise<void> {
  pager.isDown = true;
  const set = (flags: string, whole: string) => ttft(`alert set --site shop ${flags}`, { whole });
  await set('slow --by country --where outcome:ok --window 1h --min-count 6', 'p50 ttft_ms > 2s');
  await set('unmet --min-count 6 --notify oncall', 'goodput < 90%');
  await set('failing --notify none', 'errors > 2x usual');
  await set('quiet --notify oncall', 'unusual silence');
  await until('the rules to be checked', () => database.count('alert_rules WHERE checked_at IS NULL') === 0);
  await ttft('alert remove --site shop unmet');
  const tried = "alert_notices WHERE state = 'delivered' OR problem IS NOT NULL";
  await until('four notices to be tried', () => database.count(tried) === 4);
}

/** Its samples are from `start` on. Returns the secret of a token that may only read `shop`. */
export async function fill(release: Installation, start: Date): Promise<string> {
  const ttft: Ttft = async (line, { whole, input } = {}) => {
    const { code, stdout, stderr } = await release.run(line.split(/\s+/).concat(whole ?? []), input);
    assert.equal(code, 0, `ttft ${line}: ${stderr}`);
    return stdout;
  };
  await addSites(ttft);
  await addSamples(ttft, release, start);
  await addDrops(release);
  await addAlerts(ttft, release);
  return JSON.parse(await ttft('token add --role read --site shop --name grafana --format json')).token;
}
