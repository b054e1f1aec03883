import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Collector, sample } from './collector';
import type { Lifetime } from './lifetime';

const SENDERS = 16;

export interface Load {
  acknowledged: string[];
  retries: number;
  running: boolean;
  ended: Promise<unknown>;
}

/** Senders to `shop` that retry as the probe does: the same ids with a greater age, here at any collector. */
export function startLoad(
  t: Lifetime,
  collectors: Collector[],
  { mostBeacons = 100_000, pauseMs = 0 } = {},
): Load {
  const load = { acknowledged: [] as string[], retries: 0, running: true };
  t.after(() => Object.assign(load, { running: false }));
  let beacons = 0;
  const send = async (_: unknown, sender: number): Promise<void> => {
    while (load.running && beacons < mostBeacons) {
      const samples = Array.from({ length: 1 + sender }, () => sample());
      for (let attempt = 0; load.running && beacons++ < mostBeacons; attempt++) {
        const aged = samples.map((fields) => ({ ...fields, age_ms: (attempt % 24) * 3_600_000 }));
        const response = await collectors[attempt % collectors.length]?.beacon('shop', aged).catch(() => {});
        const receipt = await response?.json().catch(() => {});
        if (receipt && response?.status === 200) {
          assert.equal(receipt.accepted + receipt.duplicates, samples.length);
          load.acknowledged.push(...samples.map(({ id }) => id));
          break;
        }
        assert.ok(!receipt || response?.status === 503, JSON.stringify(receipt));
        load.retries++;
        await sleep(50);
      }
      await sleep(pauseMs);
    }
  };
  return Object.assign(load, { ended: Promise.all(Array.from({ length: SENDERS }, send)) });
}
