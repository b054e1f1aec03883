// The OpenAI-compatible server behind every UI.

import { json } from 'node:stream/consumers';
import type { Lifetime } from '../support/lifetime';
import { serveHttp } from '../support/loopback';
import { play, whole } from '../support/replies';
import type { Reply } from './scenarios';

export interface Model {
  url: string;
  name: string;
  /** The answer to every streamed request, a client's retries too. Without one it is a 500. */
  reply?: Reply;
  /** When the latest streamed request came, by `Date.now()`. */
  askedAt: number;
}

/** Serves every side job that is not streamed: a title, tags and follow-up questions. */
const SIDE_JOB = { title: 'Everyday science', tags: ['Science'], follow_ups: ['Can you give an example?'] };

export async function startModel(lifetime: Lifetime): Promise<Model> {
  const model: Model = { url: '', name: 'test-model', askedAt: 0 };
  const models = whole({ object: 'list', data: [{ id: model.name, object: 'model' }] });
  const failure = whole({ error: { message: 'The model is down', type: 'server_error' } }, undefined, 500);
  const message = { role: 'assistant', content: JSON.stringify(SIDE_JOB) };
  const sideJob = whole({ model: model.name, choices: [{ index: 0, message, finish_reason: 'stop' }] });

  const origin = await serveHttp(lifetime, async (request, response) => {
    if (request.method === 'GET') return models(request, response);
    const { stream } = (await json(request)) as { stream?: boolean };
    if (!stream) return sideJob(request, response);
    model.askedAt = Date.now();
    return model.reply ? play(response, model.reply.steps) : failure(request, response);
  });
  model.url = `${origin}/v1`;
  return model;
}
