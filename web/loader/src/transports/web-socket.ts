// Watches `WebSocket`. One that was opened before the probe loaded is found when the page sends on it.

import { expectTurn, isListening } from '../attention.ts';
import { idOf } from '../facts.ts';
import { listen } from '../guard.ts';
import { now, tell } from '../link.ts';
import { type Call, copy, type Data, end, received } from './call.ts';
import { onCall, onConstruct } from './patch.ts';

/** A longer message is a file or a frame of video. */
const LONGEST_MESSAGE = 100_000;
/** Closed as agreed, with or without saying so. */
const NORMAL_CLOSE = [1000, 1005];

const followed = new WeakSet<WebSocket>();

const callOf = (socket: WebSocket): Call => ({ id: idOf(socket), transport: 'websocket' });
const sizeOf = (data: unknown): number =>
  (data as string).length ?? (data as ArrayBuffer).byteLength ?? (data as Blob).size;

function follow(socket: WebSocket, sent: Data | Blob = ''): void {
  const call = callOf(socket);
  if (isListening) {
    const isQuotable = !(sent instanceof Blob) && sizeOf(sent) < LONGEST_MESSAGE;
    expectTurn();
    tell('sent', [call.id, new URL(socket.url).pathname], isQuotable ? copy(sent) : '');
  }
  if (followed.has(socket)) return;
  followed.add(socket);
  listen(socket, 'message', ({ data }: MessageEvent<Data | Blob>) => {
    if (!isListening || sizeOf(data) > LONGEST_MESSAGE) return;
    const time = now();
    if (data instanceof Blob)
      data.arrayBuffer().then(
        (bytes) => received(call, bytes, time),
        () => {},
      );
    else received(call, data, time);
  });
  listen(socket, 'close', ({ code }: CloseEvent) =>
    end(call, NORMAL_CLOSE.includes(code) ? 'done' : 'failed'),
  );
}

export function watchWebSocket(): void {
  onCall(WebSocket.prototype, 'send', follow);
  onCall(WebSocket.prototype, 'close', (socket) => end(callOf(socket), 'aborted'));
  onConstruct('WebSocket', follow);
}
