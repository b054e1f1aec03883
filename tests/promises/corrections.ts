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

const PERIOD = 'from=2026-12-26T10:00Z&to=2026-12-29T16:00Z';
const PERIOD_FLAGS = '--from 2026-12-26T10:00Z --to 2026-12-29T16:00Z';

export const CORRECTIONS: Correction[] = [
  {
    release: '0.1.0',
    question: `GET /v1/sites/trial/report?by=model,cache&metric=answer_ms&where=device:desktop&where=country!=us,de&percentiles=p50,99.9&${PERIOD}`,
    paths: /\.bands\./,
    reason: 'Turns that were stopped before their answer were in no band, though they are lost.',
  },
  {
    release: '0.1.0',
    question: `GET /v1/sites/trial/slowest?where=country:de&${PERIOD}`,
    paths: /^body\.samples\.2[23]\./,
    reason: 'Equal values came in no fixed order. Now the newest is first.',
  },
  ...[
    `GET /v1/sites/trial/insights?${PERIOD}`,
    `ttft insights --site trial ${PERIOD_FLAGS} --format json`,
    `ttft insights --site trial ${PERIOD_FLAGS} --format csv`,
  ].map((question) => ({
    release: '0.1.0',
    question,
    paths: /^(body\.findings|output\.findings|output)$/,
    reason: 'The simulated release does two kinds of harm, and only one was found.',
  })),
];

/** The differences in one answer that none of its corrections explains, and the corrections that explain none. */
export function unexplained(found: Difference[], corrections: Correction[]): string[] {
  const explains = ({ paths }: Correction, { kind, path }: Difference): boolean =>
    kind === 'value' && paths.test(path);
  const breaks = found.filter((difference) => !corrections.some((one) => explains(one, difference)));
  const idle = corrections.filter((one) => !found.some((difference) => explains(one, difference)));
  return [...breaks.map(describe), ...idle.map(({ paths }) => `the correction of ${paths} changes nothing`)];
}
