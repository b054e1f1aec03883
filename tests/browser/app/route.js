// The app's chat route, as Next.js would have it.

import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { convertToModelMessages, streamText } from 'ai';
import { serverTurn } from 'ttft/server';

export async function POST(request, baseURL) {
  const turn = serverTurn({ backend: 'fra', backend_release: 'größer' });
  const { messages } = await request.json();
  await turn.time('retrieval', () => new Promise((resolve) => setTimeout(resolve, 30)));
  const model = createOpenAICompatible({ name: 'test', baseURL })('m');
  const result = streamText({ model, messages: await convertToModelMessages(messages) });
  return result.toUIMessageStreamResponse({ headers: turn.headers(), messageMetadata: turn.messageMetadata });
}
