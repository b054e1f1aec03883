// The app's chat routes, as Next.js would have them.

import { setTimeout as sleep } from 'node:timers/promises';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import {
  convertToModelMessages,
  createUIMessageStreamResponse,
  isStepCount,
  streamText,
  tool,
  toUIMessageStream,
} from 'ai';
import { currentTurn, withTtft } from 'ttft/route';
import { serverTurn } from 'ttft/server';
import { z } from 'zod';

const FIELDS = { backend: 'fra', backend_release: 'größer' };
const modelAt = (baseURL) => createOpenAICompatible({ name: 'test', baseURL })('m');
const taking = (ms) => tool({ inputSchema: z.object({}), execute: () => sleep(ms, 'secret result') });

export const wrapped = withTtft(async (request, baseURL, toolMs = 900) => {
  const { messages } = await request.json();
  await currentTurn().time('retrieval', () => sleep(30));
  if (!baseURL) throw new Error('This failure is a test’s.');
  const result = streamText({
    model: modelAt(baseURL),
    messages: await convertToModelMessages(messages),
    tools: { orders: taking(300), search: taking(toolMs) },
    stopWhen: isStepCount(3),
    maxRetries: 0,
    onError() {},
  });
  return createUIMessageStreamResponse({ stream: toUIMessageStream({ stream: result.stream }) });
}, FIELDS);

export async function byHand(request, baseURL) {
  const turn = serverTurn(FIELDS);
  const { messages } = await request.json();
  await turn.time('retrieval', () => sleep(30));
  const result = streamText({ model: modelAt(baseURL), messages: await convertToModelMessages(messages) });
  return result.toUIMessageStreamResponse({ headers: turn.headers(), messageMetadata: turn.messageMetadata });
}
