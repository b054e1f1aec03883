// Results that a release got wrong, and that today's code gives differently on purpose.

import { type Difference, describe } from './differences';

export interface Correction {
  /** Its folder in tests/released. */
  release: string;
  /** As the failing test names it. */
  question: string;
  /** The paths whose values have changed. */
  paths: RegExp;
  /** Why the release's result was wrong. */
  reason: string;
}

export const CORRECTIONS: Correction[] = [];

/** The differences in one answer that none of its corrections explains, and the corrections that explain none. */
export function unexplained(found: Difference[], corrections: Correction[]): string[] {
  const explains = ({ paths }: Correction, { kind, path }: Difference): boolean =>
    kind === 'value' && paths.test(path);
  const breaks = found.filter((difference) => !corrections.some((one) => explains(one, difference)));
  const idle = corrections.filter((one) => !found.some((difference) => explains(one, difference)));
  return [...breaks.map(describe), ...idle.map(({ paths }) => `the correction of ${paths} changes nothing`)];
}
