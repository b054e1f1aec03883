// A chat in no known format, over any transport. It empties its field and shows the message, as real ones do.

import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import { play, whole } from '../../support/replies';

export const ENTER = '\uE007';
export const WORDS = 'Gravity from the moon pulls the oceans into two bulges'.split(/(?= )/);
export const START = 300;

/** Each gets the message and a function that shows a piece of the reply. They run in the page. */
export const TRANSPORTS = {
  fetch: async (message, render) => {
    const response = await post('/plain', { body: JSON.stringify({ message }) });
    await eachChunk(response, (text) => render(text));
  },
  xhr: (message, render) => {
    const xhr = new XMLHttpRequest();
    let seen = 0;
    xhr.onprogress = () => {
      render(xhr.responseText.slice(seen));
      seen = xhr.responseText.length;
    };
    xhr.open('POST', '/plain');
    xhr.send(message);
  },
  eventsource: async (message, render) => {
    await post('/jobs', { body: message });
    const source = new EventSource('/events');
    source.addEventListener('piece', ({ data }) => render(JSON.parse(data)));
    source.addEventListener('over', () => source.close());
  },
  websocket: (message, render) => {
    socket.onmessage = ({ data }) => render(JSON.parse(data).piece);
    socket.send(message);
  },
  blobs: (message, render) => {
    socket.onmessage = async ({ data }) => render(await data.text());
    socket.send(new TextEncoder().encode(message));
  },
  worker: (message, render) => {
    window.worker ??= new Worker('/worker.js');
    worker.onmessage = ({ data }) => render(data);
    worker.postMessage(message);
  },
};

const WORKER = `onmessage = async ({ data }) => {
  const reader = (await fetch('/plain', { method: 'POST', body: data })).body.getReader();
  for (let read; !(read = await reader.read()).done; ) postMessage(new TextDecoder().decode(read.value));
}`;

/** `replies` has the words of each turn's reply, or a status. The last stands for all that follow. */
export async function openChat(open, context, transport, { replies = [WORDS], routes, ...setup } = {}) {
  let turn = 0;
  const next = () => replies[Math.min(turn++, replies.length - 1)];
  const paced = (words, encode) => [START, ...words.flatMap((word) => [encode(word), 60])];
  const tab = await open({
    ...setup,
    routes: {
      '/plain': (request, response) => {
        const words = next();
        if (typeof words === 'number')
          return whole('Sorry about that', 'text/plain', words)(request, response);
        return play(response, paced(words, String), { 'content-type': 'text/plain' });
      },
      '/jobs': whole({ job: 1 }),
      '/events': (_, response) =>
        play(response, [
          ...paced(next(), (word) => `event: piece\ndata: "${word}"\n\n`),
          'event: over\ndata: -\n\n',
        ]),
      '/worker.js': whole(WORKER, 'text/javascript'),
      ...routes,
    },
  });
  new WebSocketServer({ server: tab.site.server }).on('connection', (socket) => {
    context.after(() => socket.terminate());
    socket.on('message', async (_, isBinary) => {
      await sleep(START);
      for (const piece of next()) {
        socket.send(isBinary ? Buffer.from(piece) : JSON.stringify({ piece }));
        await sleep(60);
      }
    });
  });
  await tab.run(async () => {
    window.socket = new WebSocket(`ws://${location.host}/socket`);
    await new Promise((opened) => socket.addEventListener('open', opened));
  });
  await tab.run(`() => onSend(() => {
    const text = message.value;
    message.value = '';
    delete marks.token;
    add('<p class="user"></p>').append(text);
    const row = add('<div class="bot"><b>Assistant</b><p class="status">Thinking</p><p></p></div>');
    return (${TRANSPORTS[transport]})(text, (piece) => {
      row.querySelector('.status')?.remove();
      // A new node each time, as in most chats.
      row.lastChild.outerHTML = '<p>' + row.lastChild.textContent + piece + '</p>';
      shown();
    });
  })`);
  return tab;
}

/** Types a message, and waits until `words` have been shown and have stood for a while. */
export async function converse(tab, words = WORDS, field = '#message') {
  await tab.type(field, `Why tides?${ENTER}`);
  await tab.until(`() => log.lastChild.lastChild.textContent === ${JSON.stringify(words.join(''))}`);
  await tab.until(() => marks.token?.before);
  await sleep(700);
}
