import assert from 'node:assert/strict';
import { join } from 'node:path';
import { ROOT } from '../support/collector';
import { run } from '../support/programs';

/** What the probe sends for an ordinary turn. */
const SAMPLE = {
  age_ms: 4200,
  outcome: 'ok',
  ttft_ms: 612.4,
  first_byte_ms: 130.3,
  first_token_ms: 601.2,
  first_answer_ms: 601.2,
  answer_ms: 612.4,
  final_answer_ms: 612.4,
  previous_wait_ms: 540.2,
  silence_ms: 101.3,
  e2e_ms: 4167.9,
  timeline: [
    { kind: 'wait', start_ms: 0, end_ms: 601.2 },
    { kind: 'answer', start_ms: 601.2, end_ms: 4167.9 },
  ],
  tool_calls: 0,
  context_tokens: 837,
  previous_model: 'gpt-4o-2024-08-06',
  app_ms: 10.5,
  dns_ms: 0,
  connect_ms: 0,
  tls_ms: 0,
  setup_ms: 4.2,
  wait_ms: 586.5,
  render_ms: 11.2,
  itl_ms: 21.3,
  stall_ms: 98.1,
  tpot_ms: 22.4,
  tokens_per_s: 44.6,
  input_tokens: 837,
  output_tokens: 160,
  prompt_bytes: 3489,
  turn: 2,
  steps: 1,
  sample_rate: 1,
  first_token_kind: 'answer',
  model: 'gpt-4o-2024-08-06',
  route: '/api/chat',
  release: '2026.12.1',
  connection: 'warm',
  protocol: 'h2',
  timezone: 'Europe/Berlin',
  page: '0e9305fc85057a54888e72d85616ac70',
  hidden: false,
  buffered: false,
  streamed: true,
};

let seed = 0;

/** Has wrk send beacons of `batch` new samples for the site `shop`, and counts the samples acknowledged. */
export async function sendBeacons(
  url: string,
  batch: number,
  connections: number,
  seconds: number,
  randomIds = false,
) {
  const env = {
    ...process.env,
    BATCH: `${batch}`,
    SAMPLE: JSON.stringify(SAMPLE),
    SEED: `${++seed}`,
    RANDOM_IDS: `${randomIds}`,
  };
  const load = ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout', '15s'];
  const stdout = await run('wrk', [...load, '-s', join(ROOT, 'tests/bench/ingest.lua'), url], { env });
  assert.doesNotMatch(stdout, /Non-2xx|Socket errors/);
  const samples = (pattern: RegExp) => Number(stdout.match(pattern)?.[1]) * batch;
  return { acknowledged: samples(/(\d+) requests in/), perSecond: samples(/Requests\/sec:\s+([\d.]+)/) };
}
