import { setTimeout as sleep } from 'node:timers/promises';

export type Truthy<T> = Exclude<T, false | 0 | '' | null | undefined>;

/** Polls until `check` gives something. The limit is generous, since only a failing test waits for it. */
export async function until<T>(
  what: string,
  check: () => T | Promise<T>,
  limitMs = 60_000,
): Promise<Truthy<T>> {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await sleep(15)) {
    const result = await check();
    if (result) return result as Truthy<T>;
  }
  throw new Error(`Gave up waiting: ${what}`);
}
