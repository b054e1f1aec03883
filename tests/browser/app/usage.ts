// Must compile against the package's types.

import type { streamText } from 'ai';
import { current, init, type Sample, startTurn } from 'ttft';
import { currentTurn, withTtft } from 'ttft/route';
import { serverTurn } from 'ttft/server';

init({ site: 'shop', endpoint: '/v1/samples', match: ['/api/chat', /reply$/], sampleRate: 0.5 });
startTurn({ model: 'm', plan: 'pro' }).token('Hi', 'reasoning');
addEventListener('ttft:sample', (event) => (event.detail satisfies Sample).ttft_ms?.toFixed());
// @ts-expect-error: no such kind
current()?.token('Hi', 'guess');

declare const result: ReturnType<typeof streamText>;
result.toUIMessageStreamResponse({ messageMetadata: serverTurn().messageMetadata });

export const POST: (request: Request, context: { id: string }) => Promise<Response> = withTtft(
  (request: Request, _: { id: string }) => currentTurn().time('retrieval', () => fetch(request)),
  { backend: 'fra' },
);
