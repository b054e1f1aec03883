import { readFileSync } from 'node:fs';

/** A zombie counts as gone: in a container, nothing may ever collect it. */
export function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
