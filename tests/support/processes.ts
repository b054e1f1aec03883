import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

export const IS_ROOT = process.getuid?.() === 0;

/** A zombie counts as gone: in a container, nothing may ever collect it. */
export function isRunning(pid: number): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** The most memory that it has had resident, in MB of 1024 kB. */
export function peakMegabytes(pid: number): number {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  return Number(status.match(/VmHWM:\s+(\d+)/)?.[1] ?? assert.fail(status)) / 1024;
}
