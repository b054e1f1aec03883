import { NUMBERS } from '../generated/fields';

type Meaning = (typeof NUMBERS)[keyof typeof NUMBERS];

const MEANINGS = new Map<string, Meaning>(Object.entries(NUMBERS));

/** The few that most people want, which menus show first. */
export const COMMON_METRICS: Record<string, string> = {
  ttft_ms: 'Until any of the reply shows',
  answer_ms: 'Until the answer starts, after any reasoning',
  final_answer_ms: 'Until the answer that follows the last tool',
  e2e_ms: 'Until the reply is complete',
  tokens_per_s: 'How fast the reply flows',
  silence_ms: 'With nothing new on the screen',
};

const NAMED: Record<string, Record<string, string>> = {
  'Since send': {
    ttft_ms: 'First token',
    answer_ms: 'First answer',
    final_answer_ms: 'Final answer',
    e2e_ms: 'Whole reply',
    feedback_ms: 'First sign of work',
    first_byte_ms: 'Start of the response',
    first_token_ms: 'Arrival of the first token',
    first_answer_ms: 'Arrival of the first answer',
  },
  Phases: {
    app_ms: 'App code',
    dns_ms: 'DNS',
    connect_ms: 'Connecting',
    tls_ms: 'TLS',
    setup_ms: 'Set-up',
    wait_ms: 'Wait for the server',
    render_ms: 'Rendering',
  },
  'Parts of the wait': {
    transit_ms: 'Transit',
    queue_ms: 'Queue',
    retrieval_ms: 'Retrieval',
    tokenize_ms: 'Tokenizing',
    prefill_ms: 'Prefill',
  },
  'Reasoning and tools': {
    reasoning_ms: 'Time in reasoning',
    tool_ms: 'Time in tools',
    tool_calls: 'Tool calls',
  },
  Pace: {
    tokens_per_s: 'Tokens a second',
    tpot_ms: 'Time per token',
    itl_ms: 'Gap between tokens',
    stall_ms: 'Longest stall',
    silence_ms: 'Longest silence',
    previous_wait_ms: 'Wait in the turn before',
  },
  Counts: {
    input_tokens: 'Input tokens',
    context_tokens: 'Tokens of the first prompt',
    cached_tokens: 'Cached tokens',
    output_tokens: 'Output tokens',
    reasoning_tokens: 'Reasoning tokens',
    prompt_bytes: 'Prompt bytes',
    turn: 'Turn number',
    steps: 'Requests in the turn',
    inflight: 'Server concurrency',
  },
};

const unnamed = [...MEANINGS]
  .filter(([, { unit }]) => unit !== 'probability')
  .filter(([metric]) => !Object.values(NAMED).some((group) => metric in group))
  .map(([metric]) => [metric, metric]);

/** What each metric is called on the page, in groups. A new one has its own name until it is given another. */
const METRICS: typeof NAMED = unnamed.length > 0 ? { ...NAMED, Other: Object.fromEntries(unnamed) } : NAMED;

export const METRIC_NAMES = Object.values(METRICS).flatMap(Object.keys);
/** In order. They add up to the first token. */
export const PHASES = Object.keys(NAMED.Phases ?? {});
export const WAIT_PARTS = Object.keys(NAMED['Parts of the wait'] ?? {});

export function isDuration(metric: string): boolean {
  return MEANINGS.get(metric)?.unit === 'milliseconds';
}

/** What `/insights` and `/patience` can be about. */
export function isWait(metric: string): boolean {
  return MEANINGS.get(metric)?.isWait ?? false;
}

export function moreIs(metric: string): Meaning['moreIs'] {
  return MEANINGS.get(metric)?.moreIs ?? 'neither';
}

export function metricName(metric: string): string {
  return Object.values(METRICS).find((group) => Object.hasOwn(group, metric))?.[metric] ?? metric;
}

/** For a column of a download. */
export function unitOf(metric: string): string | undefined {
  return isDuration(metric) ? 'ms' : undefined;
}

/** The percentile that only 1 turn in 20 is worse than. */
export function tailOf(metric: string): string {
  return moreIs(metric) === 'better' ? 'p5' : 'p95';
}

/** The two that pages show first, as the API takes them. */
export function typicalAndTail(metric: string): string {
  return `p50,${tailOf(metric)}`;
}

/** From the typical turn to the worst. */
export function percentilesOf(metric: string): string[] {
  return moreIs(metric) === 'better'
    ? ['p50', 'p25', 'p10', 'p5', 'p1']
    : ['p50', 'p75', 'p90', 'p95', 'p99'];
}

export function percentileName(metric: string, percentile: string): string {
  if (percentile === 'p50') return 'Typical';
  return percentile === tailOf(metric) ? '1 in 20' : percentile;
}
