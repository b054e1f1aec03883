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

const midnight = (daysAgo: number) => (Math.floor(Date.now() / DAY_MS) - daysAgo) * DAY_MS;

export async function keepDeleting(
  collector: Collector,
  load: Load,
): Promise<{ kept: string[]; deleted: number }> {
  const kept: string[] = [];
  for (let round = 0; load.running; round++) {
    // Three rounds' rows make a day due for sealing, so deletions meet blocks and unsealed rows.
    const day = midnight(2 + (Math.floor(round / 12) % 290));
    kept.push(...(await importRows(collector, 'doomed', day + round * ROWS)));
    const period = `from=${new Date(day).toISOString()}&to=${new Date(day + DAY_MS).toISOString()}`;
    await patiently(() =>
      collector.api(`sites/doomed/samples?where=release:bad&${period}`, { method: 'DELETE' }),
    );
    const { total } = await patiently(() => collector.api('sites/doomed/report?since=3650d&by='));
    assert.equal(total.samples, kept.length);
  }
  return { kept, deleted: kept.length };
}

/** Days that no other site has are dropped whole, and the others row by row. */
export async function keepFillingHistory(
  collector: Collector,
  load: Load,
): Promise<{ samples: number; reports: number }> {
  const old = { samples: 0, reports: 0 };
  for (let daysAgo = 3; load.running; daysAgo++) {
    if (daysAgo < 3_650) {
      await importRows(collector, 'old', midnight(daysAgo));
      old.samples += ROWS;
    }
    const { total } = await patiently(() => collector.api('sites/old/report?since=3650d&by='));
    assert.equal(total.samples, old.samples);
    old.reports++;
    await sleep(800);
  }
  return old;
}
