// Watches `fetch`. A response that cannot be a chat reply reaches the page untouched.

import type { FetchArguments, Stub } from '../global.ts';
import { guarded } from '../guard.ts';
import { now, session, tell } from '../link.ts';
import { end } from './call.ts';
import { begin, quote, reportHeaders, reportModel, responded } from './request.ts';
import { tapResponse } from './response.ts';
import { withTrace } from './trace.ts';

/** A `Request` gives up its body only later, and to a copy that is made before it is sent. */
const readBody = guarded((input: unknown) =>
  session &&
  input instanceof Request &&
  input.method === 'POST' &&
  /json|text/.test(`${input.headers.get('content-type')}`)
    ? input
        .clone()
        .text()
        .catch(() => '')
    : undefined,
);

export function tapFetch(fetch: typeof window.fetch, given: FetchArguments): Promise<Response> {
  const time = now();
  const args = withTrace(given) ?? given;
  const body = readBody(args[0]);
  const pending = fetch(...args);
  return guarded(follow)(fetch, pending, body, time, ...args) ?? pending;
}

function follow(
  fetch: typeof window.fetch,
  pending: Promise<Response>,
  lateBody: Promise<string> | undefined,
  time: number,
  ...[input, init]: FetchArguments
) {
  (window.ttft as Stub).o = fetch;
  const {
    url = `${input}`,
    method = 'GET',
    signal,
    headers,
  } = input instanceof Request ? input : ({} as Request);
  if (!session || url === session.endpoint) return;
  const request = begin('fetch', url, init?.method ?? method, init?.body, time);
  lateBody?.then(
    guarded((body) => {
      tell('body', [request.id], quote(request, body));
      reportModel(request, body);
    }),
  );
  const abortSignal = init?.signal ?? signal;
  // A timeout is the app giving up, and not the user.
  const broke = (): void =>
    end(
      request,
      !abortSignal?.aborted ? 'failed' : abortSignal.reason?.name === 'TimeoutError' ? 'timeout' : 'aborted',
    );
  guarded(reportHeaders)(request, (name) => new Headers(init?.headers ?? headers).get(name));

  const inspect = guarded((response: Response) => {
    if (responded(request, response.status, (name) => response.headers.get(name)) && session && response.body)
      return tapResponse(request, response, broke);
    end(request, 'done');
    return response;
  });
  return pending.then(
    (response) => inspect(response) ?? end(request, 'unseen') ?? response,
    (error: unknown) => {
      broke();
      throw error;
    },
  );
}
