// What to say when a request fails.

import { plainly } from '../words/messages';
import { ApiError } from './api';

const LINK_MISTAKES: [RegExp, string][] = [
  [/^(since|from|to|give since|at_|[ab]_(from|to))/, 'This period cannot be read. Choose another.'],
  [/^unknown (metric|number)/, 'There is no such metric. Choose another.'],
  [/^unknown (dimension|field)|^the filter/, 'A filter or a grouping here is unknown. Take it out.'],
];

/** Why a view could not be read. */
export function readingProblem(error: ApiError): string {
  if (error.status === 401) return 'Sign in to see this.';
  if (error.isOutage) return `${plainly(error.message)} Trying again…`;
  return LINK_MISTAKES.find(([cause]) => cause.test(error.message))?.[1] ?? plainly(error.message);
}

/** Why a change was not made. */
export function changeProblem(error: Error): string {
  if (!(error instanceof ApiError)) return error.message;
  if (error.status === 401) return 'You are signed out. Sign in, and try again.';
  if (error.status !== undefined) return plainly(error.message);
  return 'The collector did not answer, so this may not have gone through. What you typed is kept.';
}
