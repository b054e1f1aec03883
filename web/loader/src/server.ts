// `ttft/server`: lets a Fetch-style route tell the probe what only the server knows.

import type { ServerFields } from './types.ts';

export type { ServerFields } from './types.ts';
export type ServerPhase = 'queue' | 'retrieval' | 'tokenize' | 'prefill';

/** What the helper reads of an AI SDK stream part. */
export interface StreamPart {
  type: string;
  response?: { modelId?: string };
  totalUsage?: {
    inputTokens?: number | undefined;
    outputTokens?: number | undefined;
    cachedInputTokens?: number | undefined;
    reasoningTokens?: number | undefined;
    inputTokenDetails?: { cacheReadTokens?: number | undefined };
    outputTokenDetails?: { reasoningTokens?: number | undefined };
  };
}

export interface ServerTurn {
  /** Adds fields, such as the model or whether a cache answered. */
  set(fields: ServerFields): void;
  /** Runs `work` and adds its duration to `phase`. */
  time<Result>(phase: ServerPhase, work: () => Result | PromiseLike<Result>): Promise<Result>;
  /** The `Server-Timing` header for what is known so far. Call it as the response starts. */
  headers(): { 'Server-Timing': string };
  /** What is known so far, to put at the top of any JSON event. */
  event(): { ttft: ServerFields };
  /** The AI SDK's `messageMetadata` option. It adds the model and the usage. */
  messageMetadata(options: { part: StreamPart }): { ttft: ServerFields } | undefined;
}

const PHASES = ['queue', 'retrieval', 'tokenize', 'prefill'] as const;
const DESCRIPTIONS = ['model', 'backend', 'backend_release', 'cache', 'inflight'] as const;

/** A header holds only ASCII, and a character outside it would make the response throw. */
const isHeaderText = (text: string): boolean => /^[ -~]+$/.test(text);

/** Starts the server's clock for one request. Call it first thing in the route. */
export function serverTurn(initial: ServerFields = {}): ServerTurn {
  const start = performance.now();
  const fields: ServerFields = { ...initial };
  const set = (more: ServerFields): void => {
    Object.assign(
      fields,
      Object.fromEntries(Object.entries(more).filter(([, value]) => value !== undefined)),
    );
  };
  const event = (): { ttft: ServerFields } => ({ ttft: { ...fields } });

  return {
    set,
    event,
    async time(phase, work) {
      const began = performance.now();
      try {
        return await work();
      } finally {
        fields[`${phase}_ms`] = (fields[`${phase}_ms`] ?? 0) + performance.now() - began;
      }
    },
    headers() {
      const metrics = [`headers;dur=${(performance.now() - start).toFixed(1)}`];
      for (const phase of PHASES) {
        const duration = fields[`${phase}_ms`];
        if (duration !== undefined) metrics.push(`${phase};dur=${duration.toFixed(1)}`);
      }
      for (const name of DESCRIPTIONS) {
        const text = `${fields[name] ?? ''}`;
        if (isHeaderText(text)) metrics.push(`${name};desc=${JSON.stringify(text)}`);
      }
      return { 'Server-Timing': metrics.join(', ') };
    },
    messageMetadata({ part: { type, response, totalUsage: usage } }) {
      if (type === 'finish-step') fields.model ??= response?.modelId;
      if (type === 'finish') {
        set({
          input_tokens: usage?.inputTokens,
          output_tokens: usage?.outputTokens,
          cached_tokens: usage?.inputTokenDetails?.cacheReadTokens ?? usage?.cachedInputTokens,
          reasoning_tokens: usage?.outputTokenDetails?.reasoningTokens ?? usage?.reasoningTokens,
        });
      }
      // At the start too, so that a turn which is given up still has its labels.
      return type === 'start' || type === 'finish' ? event() : undefined;
    },
  };
}
