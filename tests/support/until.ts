import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `check` gives something. The limit is generous, since only a failing test waits for it. */
export async function until<T>(what: string, check: () => T | Promise<T>, limitMs = 60_000): Promise<T> {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await sleep(15)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Gave up waiting: ${what}`);
}
