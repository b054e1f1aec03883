import assert from 'node:assert/strict';
import type { Machine } from './collector';

/** Runs a command for its JSON. Words in `flags` are split at spaces, and those in `more` are not. */
export async function result(machine: Machine, flags: string, ...more: string[]) {
  const run = await machine.run([...flags.split(' '), ...more, '--format', 'json']);
  assert.notEqual(run.stdout, '', run.stderr);
  return { ...JSON.parse(run.stdout), code: run.code };
}

/** A busy machine only ever adds time, so tests bound times from below. Timers can fire a little early. */
export function assertAtLeast(actual: number, least: number): void {
  assert.ok(typeof actual === 'number' && actual >= least * 0.95, `${actual} is less than ${least}`);
}
