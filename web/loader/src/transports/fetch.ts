// Watches `fetch`. A response that cannot be a chat reply reaches the page untouched.

import type { FetchArguments } from '../global.ts';
import { guarded, now, options } from '../link.ts';
import {
  ABORTED,
  type Begun,
  begin,
  DONE,
  end,
  FAILED,
  locate,
  reportHeaders,
  responded,
  UNSEEN,
} from './request.ts';
import { tapResponse } from './response.ts';

const STREAM_TYPE = /event-?stream|ndjson|jsonl/i;

export function tapFetch(fetch: typeof window.fetch, args: FetchArguments): Promise<Response> {
  const time = now();
  const pending = fetch(...args);
  return guarded(follow)(pending, time, ...args) ?? pending;
}

function follow(pending: Promise<Response>, time: number, ...[input, init]: FetchArguments) {
  if (!options || input === options.endpoint) return;
  const {
    url = `${input}`,
    method = 'GET',
    signal,
    headers,
  } = input instanceof Request ? input : ({} as Request);
  const request = begin(time, locate(url), init?.method ?? method, init?.body);
  const { id } = request;
  const abortSignal = init?.signal ?? signal;
  // A timeout is the app giving up, and not the user.
  const broke = (): void =>
    end(id, abortSignal?.aborted && abortSignal.reason?.name !== 'TimeoutError' ? ABORTED : FAILED);
  guarded(reportHeaders)(id, (name) => new Headers(init?.headers ?? headers).get(name));

  return pending.then(
    (response) => {
      try {
        const tapped = inspect(request, response, broke);
        if (tapped) return tapped;
        end(id, response.status < 400 ? DONE : FAILED);
      } catch {
        end(id, UNSEEN);
      }
      return response;
    },
    (error: unknown) => {
      broke();
      throw error;
    },
  );
}

function inspect({ id, isMatched, looksLikeChat }: Begun, response: Response, broke: () => void) {
  const { headers, url, status, ok } = response;
  const type = headers.get('content-type') ?? '';
  responded(id, status, (name) => headers.get(name));
  // The AI SDK's data stream comes as plain text, and Gemini's array as JSON.
  const mayBeReply =
    isMatched ||
    STREAM_TYPE.test(type) ||
    headers.has('x-vercel-ai-data-stream') ||
    (looksLikeChat && /^text\/plain|stream/i.test(type + url));
  if (options && ok && response.body && mayBeReply) return tapResponse(id, response, broke);
}
