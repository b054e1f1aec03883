import type { Sample } from '../../generated/api';
import type { Changes } from '../../state/address';
import { iso } from '../../state/period';
import type { View } from '../../state/view';
import { keyName, valueName } from '../../words/dimensions';

const ERRORS: Record<string, string> = {
  network: 'the network',
  timeout: 'a timeout',
  stream: 'an error in the stream',
  truncated: 'cut short',
  empty: 'no token came',
};
const DURING: Record<string, string> = {
  wait: 'while waiting',
  reasoning: 'during reasoning',
  tool: 'during a tool',
  answer: 'during the answer',
};

/** What the way back to the list keeps. */
export function listOf({ query }: View): Changes {
  return { order: query.get('order'), ending: query.get('ending') };
}

/** Its time lets the collector find it quickly. */
export function hrefOfTurn(view: View, { id, time }: Sample): string {
  return view.page('turns', { turn: id, at: iso(Date.parse(time)), ...listOf(view) });
}

export function placeOf({ city, subdivision, country = null }: Sample): string {
  if (city) return keyName('city', { city, country });
  return subdivision ? keyName('subdivision', { subdivision, country }) : valueName('country', country);
}

export function endingOf({ outcome, error_kind, status, left_during }: Sample): string {
  const name = valueName('outcome', outcome);
  const cause = error_kind === 'status' ? `status ${status ?? 'unknown'}` : ERRORS[error_kind ?? ''];
  if (outcome === 'error' && cause) return `${name}: ${cause}`;
  return left_during ? `${name} ${DURING[left_during]}` : name;
}

/** Stopping an answer that has begun is no failure. */
export function isLost({ outcome, left_during }: Sample): boolean {
  return outcome === 'stopped' ? !!left_during && left_during !== 'answer' : outcome !== 'ok';
}
