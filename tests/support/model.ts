// A stand-in for an OpenAI-compatible server, whose every reply a test scripts.
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { TestContext } from 'node:test';
import { listen } from './loopback';

export interface Call {
  request: IncomingMessage;
  response: ServerResponse;
  body: string;
  /** How many chat requests came before it. */
  index: number;
  /** Itself included. */
  inflight: number;
  arrived: number;
}

/** `create` may make a TLS server instead. `calls` has every request, preflights too. */
export async function serveModel(t: TestContext, answer: (call: Call) => unknown, create = createServer) {
  const calls: Call[] = [];
  let [chats, inflight] = [0, 0];
  const server = create(async (request, response) => {
    const index = request.method === 'POST' ? chats++ : chats;
    const call = { request, response, index, inflight: ++inflight, arrived: performance.now(), body: '' };
    calls.push(call);
    try {
      call.body = await text(request);
      await answer(call);
    } catch (error) {
      if (!request.errored) throw error;
    } finally {
      inflight--;
    }
  });
  const port: number = await listen(t, server);
  return {
    calls,
    port,
    origin: `http://127.0.0.1:${port}`,
    url: `http://127.0.0.1:${port}/v1/chat/completions`,
  };
}
