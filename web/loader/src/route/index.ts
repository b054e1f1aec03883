// `ttft/route`: one wrapper that makes a Fetch-style route tell the probe what only the server knows.
// It is apart from `ttft/server`, which also runs where there is no AsyncLocalStorage.

import { AsyncLocalStorage } from 'node:async_hooks';
import { type ServerTurn, serverTurn } from '../server.ts';
import { serverTiming } from '../server-timing.ts';
import type { ServerFields } from '../types.ts';
import { type Follower, followAiSdk } from './ai-sdk.ts';
import { withComments } from './comments.ts';

const requests = new AsyncLocalStorage<Follower & { turn: ServerTurn }>();
const release = followAiSdk(() => requests.getStore());

/** The turn that a wrapped route is serving. Outside of one, what it is told goes nowhere. */
export function currentTurn(): ServerTurn {
  return requests.getStore()?.turn ?? serverTurn();
}

/** Frameworks throw these to redirect or to answer with a status. */
const isAnswer = (thrown: unknown): boolean =>
  thrown instanceof Response ||
  (thrown instanceof Object &&
    ('digest' in thrown || 'getResponse' in thrown || ('status' in thrown && !(thrown instanceof Error))));

function failure(thrown: unknown): Response {
  if (isAnswer(thrown)) throw thrown;
  // The framework's own 500 would lack the header.
  console.error(thrown);
  return new Response('Internal Server Error', { status: 500 });
}

/** Adds `fields`, the route's timings, and the model and usage of the AI SDK's `streamText` to its response. */
export function withTtft<Args extends unknown[]>(
  handler: (...args: Args) => Response | PromiseLike<Response>,
  fields: ServerFields = {},
): (...args: Args) => Promise<Response> {
  return async (...args) => {
    const [start, turn] = [performance.now(), serverTurn(fields)];
    const request: Follower & { turn: ServerTurn } = { turn, found: {}, runningTools: 0 };
    const known = (): ServerFields => ({ ...request.found, ...turn.event().ttft });
    let isFollowed = false;
    try {
      const response = await requests.run(request, async () => handler(...args)).catch(failure);
      // An upgrade or a network error cannot be copied.
      if (response.status < 200) return response;
      let { body } = response;
      // Other streams may have readers of the app's own, which a comment could break.
      if (body && response.headers.has('x-vercel-ai-ui-message-stream')) {
        const isPlain = !response.headers.has('content-encoding') && !response.headers.has('content-length');
        if (isPlain) [body, request.onChange] = withComments(body, known, () => release(request));
        isFollowed = isPlain;
      }
      const copy = new Response(body, response);
      copy.headers.append('Server-Timing', serverTiming(known(), performance.now() - start));
      return copy;
    } finally {
      if (!isFollowed) release(request);
    }
  };
}
