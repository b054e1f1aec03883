// Puts a `ttft` object between server-sent events, as a comment, which clients pass over.

import type { ServerFields } from '../types.ts';

const LINE_FEED = 10;

/** Gives the new stream, and a function to call when `known` may have changed while it is silent. */
export function withComments(
  events: ReadableStream<Uint8Array>,
  known: () => ServerFields,
  onEnd: () => void,
): [ReadableStream<Uint8Array<ArrayBuffer>>, () => void] {
  const reader = events.getReader();
  let output: ReadableStreamDefaultController | undefined;
  let [told, isBetweenEvents] = ['{}', true];

  function tell(): void {
    const fields = JSON.stringify(known());
    if (!isBetweenEvents || fields === told) return;
    told = fields;
    output?.enqueue(new TextEncoder().encode(`: {"ttft":${fields}}\n\n`));
  }

  function end(): void {
    output = undefined;
    onEnd();
  }

  const stream = new ReadableStream({
    start(controller) {
      output = controller;
    },
    async pull() {
      const { done, value } = await reader.read().catch((error: unknown) => {
        end();
        throw error;
      });
      tell();
      if (done) {
        output?.close();
        return end();
      }
      output?.enqueue(value);
      isBetweenEvents = value.at(-1) === LINE_FEED && value.at(-2) === LINE_FEED;
    },
    cancel(reason) {
      end();
      return reader.cancel(reason);
    },
  });
  return [stream, tell];
}
