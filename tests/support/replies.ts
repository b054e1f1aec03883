// Scripted replies, in the events of OpenAI's chat stream.

import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

/** Text or bytes are sent, a number is a pause in milliseconds, and a function is awaited. */
export type Step =
  string | Uint8Array | number | ((response: ServerResponse, request: IncomingMessage) => unknown);
type Headers = Record<string, string | string[]>;
/** By path. */
export type Routes = Record<string, RequestListener>;

export const sse = (event: object): string => `data: ${JSON.stringify(event)}\n\n`;
export const delta = (fields: object, rest = {}): string =>
  sse({ model: 'test-model', choices: [{ index: 0, delta: fields }], ...rest });
export const ROLE = delta({ role: 'assistant', content: '' });
export const say = (content: string): string => delta({ content });
export const think = (reasoning: string): string => delta({ reasoning });
export const callTool = (name: string): string =>
  delta({ tool_calls: [{ function: { name, arguments: '{}' } }] });
export const STOP = sse({ choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] });
export const usage = (input: number, output: number): string =>
  sse({ choices: [], usage: { prompt_tokens: input, completion_tokens: output } });
export const DONE = 'data: [DONE]\n\n';
/** A step that never ends. */
export const HANG = (): Promise<never> => new Promise(() => {});
export const HELLO: Step[] = [ROLE, 60, say('Hello'), 20, say(' there'), 20, say('!'), usage(12, 3), DONE];
export const repeat = (count: number, ...steps: Step[]): Step[] => Array(count).fill(steps).flat();

/** A step that waits until the test opens it. */
export function gate(): { (): Promise<void>; open(): void } {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return Object.assign(() => opened, { open });
}

export async function play(
  response: ServerResponse,
  steps: Step[],
  headers: Headers = {},
  status = 200,
): Promise<void> {
  response.statusCode = status;
  response.setHeader('content-type', 'text/event-stream');
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
  for (const step of steps) {
    if (response.destroyed) return;
    if (typeof step === 'number') await sleep(step, undefined, { ref: false });
    else if (typeof step === 'function') await step(response, response.req);
    else response.write(step);
  }
  response.end();
}

/** A route that plays `steps`. */
export const reply =
  (steps: Step[], headers?: Headers, status?: number): RequestListener =>
  (_, response) =>
    play(response, steps, headers, status);

/** A route that answers whole, with a length. */
export const whole =
  (body: string | object, type = 'application/json', status = 200): RequestListener =>
  (_, response) => {
    const text = typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
    response.writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(text) }).end(text);
  };

export const NOT_FOUND = whole('Not found', 'text/plain', 404);

/** A route that is each of `routes` in turn, and then stays the last. */
export function inTurn(...routes: RequestListener[]): RequestListener {
  let calls = 0;
  return (request, response) =>
    (routes[Math.min(calls++, routes.length - 1)] ?? NOT_FOUND)(request, response);
}

export const pathOf = ({ url = '' }: IncomingMessage): string => url.replace(/\?.*/, '');

/** A route that hands each request to the route of its path. */
export const byPath =
  (routes: Routes): RequestListener =>
  (request, response) =>
    (routes[pathOf(request)] ?? NOT_FOUND)(request, response);
