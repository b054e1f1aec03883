// Asks today's code what a release was asked.

import assert from 'node:assert/strict';
import { CORRECTIONS, unexplained } from './corrections';
import { differences } from './differences';
import type { Fixture } from './fixture';
import type { Json } from './formats';
import type { Installation } from './installation';
import { ask, type Exchange, nameOf } from './questions';

/** What `answers.json.gz` holds. The changes are made in order, and after the reads. */
export interface Answers {
  reads: Exchange[];
  changes: Exchange[];
}

/** Words for people, which list known names and so grow; today's stub; and an opaque cursor. */
const ALWAYS_VARIES = ['detail', 'snippet', 'next'];

/** A line for each way in which today's answer breaks the promise, given the release's corrected results. */
export function breaksIn(
  { name }: Fixture,
  question: string,
  [released, today]: [Json, Json],
  varies?: string,
): string[] {
  const keys = ALWAYS_VARIES.concat(varies ?? []).join('|');
  const found = differences(released, today, new RegExp(`^(${keys})$`));
  const corrections = CORRECTIONS.filter((one) => one.release === name && one.question === question);
  return unexplained(found, corrections).map((line) => `${question}: ${line}`);
}

export async function replay(
  fixture: Fixture,
  today: Installation,
  exchanges: Exchange[],
): Promise<string[]> {
  assert.notEqual(exchanges.length, 0, 'there is nothing to ask');
  const breaks: string[] = [];
  for (const exchange of exchanges) {
    const answer = await ask(today, exchange);
    breaks.push(...breaksIn(fixture, nameOf(exchange), [exchange.answer, answer], exchange.varies));
  }
  return breaks;
}
