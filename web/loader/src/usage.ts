// The AI SDK's token counts, under a sample's names.

export interface Usage {
  inputTokens?: number | undefined;
  outputTokens?: number | undefined;
  cachedInputTokens?: number | undefined;
  reasoningTokens?: number | undefined;
  inputTokenDetails?: { cacheReadTokens?: number | undefined };
  outputTokenDetails?: { reasoningTokens?: number | undefined };
}

export type Counts = {
  [Kind in 'input' | 'first_input' | 'cached' | 'output' | 'reasoning' as `${Kind}_tokens`]?: number;
};

/** Adds one step. */
export function addUsage(counts: Counts, usage: Usage = {}): void {
  counts.first_input_tokens ??= usage.inputTokens;
  for (const [name, count] of Object.entries(countsOf(usage)) as [keyof Counts, number?][]) {
    if (count !== undefined) counts[name] = (counts[name] ?? 0) + count;
  }
}

export const countsOf = (usage: Usage = {}): Counts => ({
  input_tokens: usage.inputTokens,
  output_tokens: usage.outputTokens,
  cached_tokens: usage.inputTokenDetails?.cacheReadTokens ?? usage.cachedInputTokens,
  reasoning_tokens: usage.outputTokenDetails?.reasoningTokens ?? usage.reasoningTokens,
});
