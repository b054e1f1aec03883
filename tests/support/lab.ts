import assert from 'node:assert/strict';
import type { Machine } from './collector';
import { assertBetween } from './samples';

/** Runs a command for its JSON. Words in `flags` are split at spaces, and those in `more` are not. */
export async function result<Printed>(
  machine: Machine,
  flags: string,
  ...more: string[]
): Promise<Printed & { code: number | null }> {
  const run = await machine.run([...flags.split(' '), ...more, '--format', 'json']);
  assert.notEqual(run.stdout, '', run.stderr);
  return { ...JSON.parse(run.stdout), code: run.code };
}

/** A busy machine only ever adds time, so tests bound times from below. Timers can fire a little early. */
export function assertAtLeast(actual: number, least: number): void {
  assertBetween(actual, least * 0.95);
}
