// Samples as the probe sends them, and assertions on their figures.

import assert from 'node:assert/strict';

export interface Sample {
  id: string;
  age_ms: number;
  outcome: string;
  transport?: string;
  found_by?: string;
  error_kind?: string;
  [time: `${string}_ms`]: number | undefined;
  [field: string]: unknown;
}

const PHASES = ['app_ms', 'dns_ms', 'connect_ms', 'tls_ms', 'setup_ms', 'wait_ms', 'render_ms'] as const;

export function assertBetween(value: unknown, low: number, high = Number.POSITIVE_INFINITY): void {
  assert.ok(
    typeof value === 'number' && value >= low && value <= high,
    `${value} is not between ${low} and ${high}`,
  );
}

/** A field that is expected to be undefined must be absent. */
export function assertFields(sample: Sample, expected: Partial<Sample>): void {
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((name) => [name, sample[name]])), expected);
}

export function assertPhasesAddUp(sample: Sample): void {
  const sum = PHASES.reduce((total, phase) => total + (sample[phase] ?? 0), 0);
  assert.equal(sum.toFixed(1), sample.ttft_ms?.toFixed(1), JSON.stringify(sample));
}
