// Sees a response's bytes on their way to the page.
//
// Reading a `clone()` would be simpler, but a cancel or a slow reader would then never reach the network.

import { guarded } from '../guard.ts';
import { type Call, end, received } from './call.ts';

/** How far the probe reads ahead of the page, so that it times arrival and not the page's pace. */
const READ_AHEAD_BYTES = 65_536;

/** A response that differs from `original` in nothing but identity. Throws if the body has been used. */
export function tapResponse(call: Call, original: Response, broke: () => void): Response {
  const body = original.body as ReadableStream;
  if (original.bodyUsed) throw body;
  // It is a byte stream only where the original is one, which in WebKit it is not.
  const type = guarded(() => {
    body.getReader({ mode: 'byob' }).releaseLock();
    return 'bytes';
  })();
  let reader: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>>;
  let isCancelled = false;
  let failure: unknown;

  const source: UnderlyingDefaultSource<Uint8Array> = {
    type: type as undefined,
    async pull(controller) {
      try {
        for (;;) {
          const { done, value } = await reader.read();
          if (isCancelled) return;
          if (done) break;
          received(call, value);
          // This takes the buffer away, but one that a byte stream gave is no one else's.
          controller.enqueue(value);
          if ((controller.desiredSize as number) <= 0) return;
        }
      } catch (error) {
        failure = error;
        broke();
        throw error;
      }
      end(call, 'done');
      controller.close();
      (controller as unknown as ReadableByteStreamController).byobRequest?.respond(0);
    },
    cancel(reason) {
      isCancelled = true;
      end(call, 'aborted');
      return reader.cancel(reason);
    },
  };
  const stream = new ReadableStream(source, {
    highWaterMark: READ_AHEAD_BYTES,
    size: type ? undefined : (chunk) => chunk?.length ?? 1,
  });
  const response = new Response(stream, original);
  // Last, so that the original is still whole if anything above has thrown.
  reader = body.getReader();
  return disguise(response, original, () => failure);
}

/** The constructor cannot set these, and a `Proxy` would not pass for a `Response` with the browser. */
function disguise(response: Response, original: Response, failure: () => unknown): Response {
  const define = (name: string, value: unknown): unknown =>
    Object.defineProperty(response, name, { value, configurable: true, writable: true });
  for (const name of ['url', 'type', 'redirected', 'headers'] as const) define(name, original[name]);
  define('clone', () => disguise(Response.prototype.clone.call(response), original, failure));
  // Chromium would turn the `AbortError` of a stream that a script made into a `TypeError`.
  for (const name of ['text', 'json', 'arrayBuffer', 'blob'] as const) {
    define(name, () =>
      (Response.prototype[name] as () => Promise<unknown>)
        .call(response)
        .catch((error) => Promise.reject(failure() ?? error)),
    );
  }
  return response;
}
