// What goes on beside the beacons. Each request is repeated until it is answered.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN_TOKEN, type Collector, sample, until } from '../support/collector';
import type { Load } from '../support/load';

/** No more than an import commits at once, so that each is stored whole or not at all. */
const ROWS = 2_000;
const DAY_MS = 86_400_000;

export function patiently<T>(request: () => Promise<T>): Promise<T> {
  return until('an answer', () => request().catch(() => undefined), 300_000) as Promise<T>;
}

/** Two to a millisecond, one of which has the release `bad`. Returns the other ones' ids. */
async function importRows(collector: Collector, site: string, start: number): Promise<string[]> {
  const rows = Array.from({ length: ROWS }, (_, at) => ({
    ...sample({ release: at % 2 ? 'bad' : 'good', ttft_ms: at }),
    time: new Date(start + (at >> 1)),
  }));
  const request = {
    method: 'POST',
    headers: { Authorization: `Bearer ${ADMIN_TOKEN}` },
    body: rows.map((row) => JSON.stringify(row)).join('\n'),
  };
  const { accepted, duplicates, rejected_count } = await patiently(async () => {
    const response = await fetch(`${collector.url}/v1/sites/${site}/import`, request);
    return response.ok && response.json();
  });
  // They are refused if an earlier try has stored them, and they have become history since.
  assert.ok([accepted, duplicates, rejected_count].includes(ROWS));
  return rows.filter(({ release }) => release === 'good').map(({ id }) => id);
}

const TODAY = Math.floor(Date.now() / DAY_MS);
const midnight = (daysAgo: number) => (TODAY - daysAgo) * DAY_MS;

export async function keepDeleting(
  collector: Collector,
  load: Load,
): Promise<{ kept: string[]; deleted: number }> {
  const [kept, onDay] = [[] as string[], new Map<number, number>()];
  for (let round = 0; load.running; round++) {
    // Three rounds' rows make a day due for sealing, so deletions meet blocks and unsealed rows.
    const day = midnight(2 + (Math.floor(round / 12) % 290));
    kept.push(...(await importRows(collector, 'doomed', day + round * ROWS)));
    const period = `from=${new Date(day).toISOString()}&to=${new Date(day + DAY_MS).toISOString()}`;
    await patiently(() =>
      collector.api(`sites/doomed/samples?where=release:bad&${period}`, { method: 'DELETE' }),
    );
    const { total } = await patiently(() => collector.api(`sites/doomed/report?${period}&by=`));
    onDay.set(day, (onDay.get(day) ?? 0) + ROWS / 2);
    assert.equal(total.samples, onDay.get(day));
  }
  return { kept, deleted: kept.length };
}

/** Days that no other site has are dropped whole, and the others row by row. */
export async function keepFillingHistory(
  collector: Collector,
  load: Load,
): Promise<{ samples: number; reports: number }> {
  const old = { samples: 0, reports: 0 };
  for (let daysAgo = 3; load.running && daysAgo < 3_650; daysAgo++) {
    await importRows(collector, 'old', midnight(daysAgo));
    old.samples += ROWS;
    // The days imported last are those that are about to move, or just have.
    const to = new Date(midnight(daysAgo) + 20 * DAY_MS).toISOString();
    const { total } = await patiently(() => collector.api(`sites/old/report?since=20d&to=${to}&by=`));
    assert.equal(total.samples, Math.min(old.samples, 20 * ROWS));
    old.reports++;
    await sleep(200);
  }
  return old;
}
