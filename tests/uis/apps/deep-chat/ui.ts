import type { RequestListener } from 'node:http';
import { json } from 'node:stream/consumers';
import { sse } from '../../../support/replies';
import { ask } from '../../ask';
import { npmFile, npmVersion } from '../../files';
import type { Setting, Ui } from '../../ui';
import { script, startWebApp } from '../../web-app';

const chat =
  (model: Setting['model']): RequestListener =>
  async (request, response) => {
    const { messages } = (await json(request)) as { messages: { text: string }[] };
    response.setHeader('content-type', 'text/event-stream');
    try {
      for await (const text of ask(model, messages[messages.length - 1].text)) {
        if (response.destroyed) return;
        response.write(sse({ text }));
      }
      response.end();
    } catch (error) {
      if (response.headersSent) response.destroy();
      else
        response
          .writeHead(500, { 'content-type': 'application/json' })
          .end(JSON.stringify({ error: String(error) }));
    }
  };

export const ui: Ui = {
  version: npmVersion('deep-chat'),
  start: (setting) =>
    startWebApp(setting, 'deep-chat', {
      '/deep-chat.js': script(npmFile('deep-chat/dist/deepChat.bundle.js')),
      '/api/chat': chat(setting.model),
    }),
  field: (page) => page.locator('#text-input'),
  suggestion: (page) => page.getByRole('button', { name: 'Why do leaves turn?' }),
  stop: (page) => page.locator('#stop-icon'),
};
