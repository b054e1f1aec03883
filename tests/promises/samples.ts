// Samples that between them have every field of today's. A release ignores those that it does not know.

import type { Json } from './formats';

export type Sample = Record<string, Json>;

const DURATIONS = `ttft first_byte first_token first_answer answer feedback e2e app dns connect tls setup wait
  render queue retrieval tokenize prefill transit itl stall tpot final_answer silence reasoning tool previous_wait`.split(
  /\s+/,
);
const COUNTS = `input_tokens cached_tokens output_tokens reasoning_tokens prompt_bytes turn steps
  inflight tool_calls context_tokens`.split(/\s+/);

/** Each sample takes the next value of each list. */
const CHOICES: Record<string, Json[]> = {
  outcome: ['ok', 'ok', 'error', 'ok', 'abandoned', 'ok', 'stopped'],
  first_token_kind: ['answer', 'reasoning', 'tool', null],
  model: ['small', 'large', '=a "quoted", 模型'],
  route: ['/api/chat', '/api/:id/ask'],
  release: ['1.9', '1.10'],
  backend: ['eu-1', 'us-1', null],
  backend_release: ['b7', null],
  cache: ['miss', 'prefix', 'semantic', null],
  connection: ['cold', 'warm', 'warm'],
  protocol: ['h2', 'h3'],
  timezone: ['Europe/Berlin', 'America/Sao_Paulo', 'Asia/Kolkata'],
  trace_id: ['4bf92f3577b34da6a3ce929d0e0e4736', null],
  page: ['page-a', 'page-b', 'page-c', 'page-d', 'page-e'],
  country: ['DE', 'BR', 'IN'],
  subdivision: ['Bayern', 'São Paulo', null],
  city: ['München', 'São Paulo', null],
  network: ['AS64496', null],
  geo_source: ['ip', 'header'],
  browser: ['Chrome', 'Firefox', 'Safari'],
  os: ['Linux', 'Android'],
  device: ['desktop', 'mobile'],
  hidden: [false, false, false, true, null],
  buffered: [false, true, null],
  streamed: [true, true, false, null],
  sample_rate: [1, 1, 0.25],
  tokens_per_s: [41.37, 12.5, 230.125, null],
  tags: [{ status: 'gold', plan: 'pro' }, { plan: 'free, "für" now' }, null],
  transport: ['fetch', 'xhr', 'websocket'],
  found_by: ['format', 'text'],
  error_kind: [null, null, 'status', null, null, null, null],
  status: ['200', '200', '429', '200', null, '200', '200'],
  finish: ['stop', 'length', null],
  left_during: [null, null, null, null, 'wait', null, 'tool'],
  inferred: [null, null, null, null, true, null, null],
  slowest_tool: ['search', '=sum', null],
  requested_model: ['latest', null],
  previous_model: ['small', null],
  timeline: [
    [
      { kind: 'wait', start_ms: 0, end_ms: 410.5 },
      { kind: 'tool', name: 'a, "b"', start_ms: 410.5, end_ms: 2000 },
    ],
    null,
  ],
};

function sampleOf(number: number, time: Date): Sample {
  // Every fifth value is absent, in another field for each sample.
  const figure = (at: number): number | null =>
    (number + at) % 5 === 4 ? null : (number * 7919 + at * 104_729) % 20_011;
  const tenths = (value: number | null): number | null => value && value / 10;
  return Object.fromEntries([
    ['id', `${number}`.padStart(32, 'a')],
    ['time', time.toISOString()],
    ...DURATIONS.map((name, at) => [`${name}_ms`, tenths(figure(at))]),
    ...COUNTS.map((name, at) => [name, figure(at)]),
    ...Object.entries(CHOICES).map(([name, values]) => [name, values[number % values.length]]),
  ]);
}

/** Numbered from `first`, which is in their ids, and spread over the three days after `start`. */
export function samples(first: number, count: number, start: Date): Sample[] {
  const stepMs = Math.floor((3 * 86_400_000) / count) - 1;
  return Array.from({ length: count }, (_, at) =>
    sampleOf(first + at, new Date(+start + at * stepMs + first)),
  );
}

export const asLines = (all: Sample[]): string => all.map((one) => `${JSON.stringify(one)}\n`).join('');
