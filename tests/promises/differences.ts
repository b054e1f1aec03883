// What today's value lacks of a release's. Keys may be added; nothing else may change.

import type { Json } from './formats';

export interface Difference {
  /** Such as `body.groups.0.samples`. */
  path: string;
  /** Only a changed value can be a corrected result. */
  kind: 'removed' | 'type' | 'value';
  problem: string;
}

/** Sums of floats depend on their order, which can tip the last of a mean's six decimals. */
const TOLERANCE = 2e-6;

function typeOf(value: Json): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

/** Text counts too, since the cells of CSV are text. */
function isRoundedAnotherWay(released: Json, today: Json): boolean {
  const gap = Math.abs(Number(released) - Number(today));
  return gap > 0 && gap < TOLERANCE;
}

/** Under a key that `varies` matches, only keys and types are compared, and null fits any type. */
export function differences(released: Json, today: Json, varies?: RegExp): Difference[] {
  function compare(was: Json, is: Json | undefined, keys: string[]): Difference[] {
    const path = keys.join('.');
    if (is === undefined) return [{ path, kind: 'removed', problem: 'is gone' }];
    const mayVary = keys.some((key) => varies?.test(key));
    const changed = (kind: Difference['kind'], now: Json, before: Json): Difference[] => [
      { path, kind, problem: `is ${JSON.stringify(now)}, and was ${JSON.stringify(before)}` },
    ];

    if (was === null || is === null) return mayVary || was === is ? [] : changed('value', is, was);
    if (typeOf(was) !== typeOf(is)) return changed('type', typeOf(is), typeOf(was));
    if (Array.isArray(was) && Array.isArray(is)) {
      if (!mayVary && was.length !== is.length) {
        return changed('value', `${is.length} items`, `${was.length} items`);
      }
      return was.slice(0, is.length).flatMap((item, at) => compare(item, is[at], [...keys, `${at}`]));
    }
    if (typeof was === 'object') {
      const fields = is as Record<string, Json>;
      return Object.entries(was).flatMap(([key, value]) => compare(value, fields[key], [...keys, key]));
    }
    return mayVary || was === is || isRoundedAnotherWay(was, is) ? [] : changed('value', is, was);
  }
  return compare(released, today, []);
}

export const describe = ({ path, problem }: Difference): string => `${path} ${problem}`;
