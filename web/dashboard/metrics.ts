import { NUMBERS } from './generated/fields';

type Meaning = (typeof NUMBERS)[keyof typeof NUMBERS];

const MEANINGS = new Map<string, Meaning>(Object.entries(NUMBERS));

const NAMED: Record<string, Record<string, string>> = {
  'Since send': {
    ttft_ms: 'First token painted',
    answer_ms: 'First answer painted',
    final_answer_ms: 'Final answer painted',
    feedback_ms: 'First sign of work',
    first_byte_ms: 'Response starts',
    first_token_ms: 'First token arrives',
    first_answer_ms: 'First answer arrives',
    e2e_ms: 'Whole reply',
  },
  Phases: {
    app_ms: 'App',
    dns_ms: 'DNS',
    connect_ms: 'Connect',
    tls_ms: 'TLS',
    setup_ms: 'Set-up',
    wait_ms: 'Wait',
    render_ms: 'Render',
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
export const METRICS: typeof NAMED =
  unnamed.length > 0 ? { ...NAMED, Other: Object.fromEntries(unnamed) } : NAMED;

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
