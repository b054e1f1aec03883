// A stand-in for an OpenAI-compatible server, whose every reply a test scripts.
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { Server } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Lifetime } from './lifetime';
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

export interface Model {
  /** Every request, preflights too. */
  calls: Call[];
  port: number;
  origin: string;
  url: string;
}

/** `create` may make a TLS server instead. */
export async function serveModel(
  t: Lifetime,
  answer: (call: Call) => unknown,
  create: (listener: RequestListener) => Server = createServer,
): Promise<Model> {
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
  const port = await listen(t, server);
  return {
    calls,
    port,
    origin: `http://127.0.0.1:${port}`,
    url: `http://127.0.0.1:${port}/v1/chat/completions`,
  };
}
