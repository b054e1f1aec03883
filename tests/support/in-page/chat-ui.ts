// A chat in no known format. It empties its field and shows the message, as real ones do.

import { add, element } from './dom';
import { marks, onSend, type Render, shown } from './marks';
import { eachChunk, post } from './requests';

declare global {
  interface Window {
    socket: WebSocket;
  }
}

let worker: Worker | undefined;

const TRANSPORTS = {
  fetch: async (message, render) => {
    await eachChunk(await post('/plain', { body: JSON.stringify({ message }) }), render);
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
    window.socket.onmessage = ({ data }) => render(JSON.parse(data).piece);
    window.socket.send(message);
  },
  blobs: (message, render) => {
    window.socket.onmessage = async ({ data }) => render(await data.text());
    window.socket.send(new TextEncoder().encode(message));
  },
  worker: (message, render) => {
    worker ??= new Worker('/chat-worker.js');
    worker.onmessage = ({ data }) => render(data);
    worker.postMessage(message);
  },
} satisfies Record<string, (message: string, render: Render) => unknown>;

export type Transport = keyof typeof TRANSPORTS;

export async function startChatUi(transport: Transport): Promise<void> {
  window.socket = new WebSocket(`ws://${location.host}/socket`);
  await new Promise((opened) => window.socket.addEventListener('open', opened));
  onSend(() => {
    const field = element<HTMLInputElement>('#message');
    const text = field.value;
    field.value = '';
    delete marks.token;
    add('<p class="user"></p>').append(text);
    const row = add('<div class="bot"><b>Assistant</b><p class="status">Thinking</p><p></p></div>');
    return TRANSPORTS[transport](text, (piece) => {
      row.querySelector('.status')?.remove();
      // A new node each time, as in most chats.
      const reply = element('p:last-child', row);
      reply.outerHTML = `<p>${reply.textContent}${piece}</p>`;
      shown();
    });
  });
}
