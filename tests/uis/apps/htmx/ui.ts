import type { RequestListener } from 'node:http';
import { text } from 'node:stream/consumers';
import { ask } from '../../ask';
import { npmFile, npmVersion } from '../../files';
import type { Setting, Ui } from '../../ui';
import { script, startWebApp } from '../../web-app';

const toHtml = (plain: string): string =>
  plain.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('\n', '<br>');

function routes(model: Setting['model']): Record<string, RequestListener> {
  const questions: string[] = [];
  return {
    '/htmx.js': script(npmFile('htmx.org/dist/htmx.min.js')),
    '/sse.js': script(npmFile('htmx-ext-sse/dist/sse.min.js')),
    async '/messages'(request, response) {
      const question = new URLSearchParams(await text(request)).get('message') ?? '';
      const id = questions.push(question) - 1;
      response.setHeader('content-type', 'text/html; charset=utf-8').end(`
        <p><b>You:</b> ${toHtml(question)}</p>
        <p><b>Bot:</b> <span hx-ext="sse" sse-connect="/reply?id=${id}" sse-swap="message" sse-close="done"
          hx-swap="beforeend"></span></p>`);
    },
    async '/reply'(request, response) {
      const question = questions[Number(request.url?.split('=')[1])];
      response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
      try {
        for await (const token of ask(model, question)) response.write(`data: ${toHtml(token)}\n\n`);
      } catch {
        response.write('data: <em>Something went wrong.</em>\n\n');
      }
      response.end('event: done\ndata:\n\n');
    },
  };
}

export const ui: Ui = {
  version: npmVersion('htmx.org'),
  start: (setting) => startWebApp(setting, 'htmx', routes(setting.model)),
  field: (page) => page.getByRole('textbox'),
  suggestion: (page) => page.getByRole('button', { name: 'Why do leaves turn?' }),
};
