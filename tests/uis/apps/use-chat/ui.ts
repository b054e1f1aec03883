import type { RequestListener } from 'node:http';
import { json } from 'node:stream/consumers';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { convertToModelMessages, streamText, type UIMessage } from 'ai';
import { bundle } from '../../../support/bundle';
import { appFile, npmVersion } from '../../files';
import type { Setting, Ui } from '../../ui';
import { script, startWebApp } from '../../web-app';

const chat =
  ({ url, name }: Setting['model']): RequestListener =>
  async (request, response) => {
    const { messages } = (await json(request)) as { messages: UIMessage[] };
    streamText({
      model: createOpenAICompatible({ name: 'local', baseURL: url })(name),
      messages: await convertToModelMessages(messages),
      // The page is told either way, and the default prints a stack trace among the results.
      onError() {},
    }).pipeUIMessageStreamToResponse(response);
  };

export const ui: Ui = {
  version: npmVersion('ai'),
  start: (setting) =>
    startWebApp(setting, 'use-chat', {
      '/app.js': script(bundle(appFile('use-chat', 'app.tsx'))),
      '/api/chat': chat(setting.model),
    }),
  field: (page) => page.getByRole('textbox'),
  suggestion: (page) => page.getByRole('button', { name: 'Why do leaves turn?' }),
  regenerate: (page) => page.getByRole('button', { name: 'Regenerate' }),
  stop: (page) => page.getByRole('button', { name: 'Stop' }),
};
