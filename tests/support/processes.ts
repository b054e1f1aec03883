import { readFileSync } from 'node:fs';

/** A zombie counts as gone: in a container, nothing may ever collect it. */
export function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** The most memory that it has had resident, in MB of 1024 kB. */
export function peakMegabytes(pid) {
  return Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmHWM:\s+(\d+)/)[1]) / 1024;
}
