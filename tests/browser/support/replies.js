// Scripted replies.

import { sleep } from './until.js';

export const sse = (event) => `data: ${JSON.stringify(event)}\n\n`;
export const delta = (fields, rest) =>
  sse({ model: 'test-model', choices: [{ index: 0, delta: fields }], ...rest });
export const ROLE = delta({ role: 'assistant', content: '' });
export const say = (content) => delta({ content });
export const think = (reasoning) => delta({ reasoning });
export const callTool = (name) => delta({ tool_calls: [{ function: { name, arguments: '{}' } }] });
export const usage = (input, output) =>
  sse({ choices: [], usage: { prompt_tokens: input, completion_tokens: output } });
export const DONE = 'data: [DONE]\n\n';
/** A step that never ends. */
export const HANG = () => new Promise(() => {});
export const HELLO = [ROLE, 60, say('Hello'), 20, say(' there'), 20, say('!'), usage(12, 3), DONE];

/** A route that plays `steps`: text or bytes are sent, a number is a pause, and a function is awaited. */
export const reply =
  (steps, headers = {}, status = 200) =>
  async (request, response) => {
    for (const step of steps) {
      if (typeof step === 'number') await sleep(step);
      else if (typeof step === 'function') await step(response, request);
      else {
        if (!response.headersSent)
          response.writeHead(status, { 'content-type': 'text/event-stream', ...headers });
        response.write(step);
      }
    }
    response.end();
  };

/** A route that answers whole, with a length. */
export const whole =
  (body, type = 'application/json', status = 200) =>
  (_, response) => {
    const text = typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
    response.writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(text) }).end(text);
  };

/** A route that is each of `routes` in turn, and then stays the last. */
export function inTurn(...routes) {
  let calls = 0;
  return (request, response) => routes[Math.min(calls++, routes.length - 1)](request, response);
}

/** A step that waits until the test opens it. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(() => opened, { open });
}
