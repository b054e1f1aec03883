// `ttft/server`: lets a Fetch-style route tell the probe what only the server knows.

import { serverTiming } from './server-timing.ts';
import type { ServerFields } from './types.ts';
import { type Counts, countsOf, type Usage } from './usage.ts';

export type { ServerFields } from './types.ts';
export type ServerPhase = 'queue' | 'retrieval' | 'tokenize' | 'prefill';

/** What the helper reads of an AI SDK stream part. */
export interface StreamPart {
  type: string;
  response?: { modelId?: string };
  usage?: Usage;
  totalUsage?: Usage;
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

/** Starts the server's clock for one request. Call it first thing in the route. */
export function serverTurn(initial: ServerFields = {}): ServerTurn {
  const start = performance.now();
  const fields: ServerFields & Counts = { ...initial };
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
    headers: () => ({ 'Server-Timing': serverTiming(fields, performance.now() - start) }),
    messageMetadata({ part: { type, response, usage, totalUsage } }) {
      if (type === 'finish-step') {
        fields.model ??= response?.modelId;
        fields.first_input_tokens ??= usage?.inputTokens;
      }
      if (type === 'finish') set(countsOf(totalUsage));
      // At the start too, so that a turn which is given up still has its labels.
      return type === 'start' || type === 'finish' ? event() : undefined;
    },
  };
}
