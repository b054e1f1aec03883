import type { Server } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Lifetime } from './lifetime';

/** Has `server` accept WebSockets at any path. Closing it leaves them open, so `t.after` ends them. */
export function acceptWebSockets(t: Lifetime, server: Server, accept: (socket: WebSocket) => unknown): void {
  new WebSocketServer({ server }).on('connection', (socket) => {
    t.after(() => socket.terminate());
    accept(socket);
  });
}
