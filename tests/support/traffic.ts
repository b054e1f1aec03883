// Turns whose figures are known, for the dashboard's tests. They are the same in every run.

import assert from 'node:assert/strict';
import { type Machine, sample } from './collector';
import type { Sample } from './samples';

export const HOUR_MS = 3_600_000;

const PLACES = [
  {
    continent: 'EU',
    country: 'DE',
    subdivision: 'Berlin',
    city: 'Berlin',
    network: 'Telekom',
    transit_ms: 20,
  },
  {
    continent: 'EU',
    country: 'DE',
    subdivision: 'Bavaria',
    city: 'München',
    network: 'Vodafone',
    transit_ms: 25,
  },
  {
    continent: 'NA',
    country: 'US',
    subdivision: 'Ohio',
    city: 'Columbus',
    network: 'Comcast',
    transit_ms: 90,
  },
  { continent: 'EU', country: 'FR', transit_ms: 30 },
  { continent: 'AS', country: 'SG', city: 'Singapore', network: 'Singtel', transit_ms: 240 },
];

/** The same numbers from 0 to 1 in every run. */
export function dice(): () => number {
  let state = 7;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export function ago(ms: number): string {
  return new Date(Date.now() - ms).toISOString();
}

interface Traffic {
  turns: number;
  hours: number;
  /** Now, by default. A verdict may turn on the time of the week, so its test names one. */
  end?: string;
  /** For so many of the last hours, retrieval takes 1.5 s longer for the model `large`. */
  incidentHours?: number;
}

/** Evenly spread, and half a second long or so. Release 2 comes 18 hours before the end, and does no harm. */
export function traffic({ turns, hours, end = ago(0), incidentHours = 0 }: Traffic): Sample[] {
  const roll = dice();
  const pick = <T>(values: T[]): T => values[Math.floor(roll() * values.length)] as T;
  return Array.from({ length: turns }, (_, at) => {
    const age = ((turns - at - 0.5) * hours * HOUR_MS) / turns;
    const { transit_ms, ...place } = pick(PLACES);
    const labels = {
      ...place,
      time: new Date(Date.parse(end) - age).toISOString(),
      model: pick(['small', 'small', 'large']),
      backend: pick(['eu-west', 'us-east']),
      release: age < 18 * HOUR_MS ? '2' : '1',
      tags: { plan: pick(['free', 'team']) },
    };
    if (roll() < 0.01)
      return sample({ ...labels, outcome: 'error', error_kind: 'status', status: '500', e2e_ms: 80 });
    const isHit = labels.model === 'large' && age < incidentHours * HOUR_MS;
    const retrieval_ms = 40 + 40 * roll() + (isHit ? 1500 : 0);
    const prefill_ms = 150 + 250 * roll();
    const wait_ms = transit_ms + retrieval_ms + prefill_ms;
    const [ttft_ms, tokens_per_s] = [wait_ms + 15, 20 + 60 * roll()];
    const parts = { transit_ms, retrieval_ms, prefill_ms, wait_ms, render_ms: 15 };
    return sample({
      ...labels,
      ...parts,
      ttft_ms,
      tokens_per_s,
      final_answer_ms: ttft_ms,
      e2e_ms: ttft_ms + 2000,
    });
  });
}

export async function importInto(machine: Machine, site: string, samples: Sample[]): Promise<void> {
  const input = samples.map((one) => JSON.stringify(one)).join('\n');
  const { code, stderr } = await machine.run(['import', '--site', site], { input });
  assert.equal(code, 0, stderr);
}
