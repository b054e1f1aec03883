import { connect, createServer, type NetConnectOpts, type Server, type Socket } from 'node:net';

/** One direction of a relayed connection. */
export interface Direction {
  from: Socket;
  to: Socket;
  isAnswer: boolean;
}

/** A TCP proxy to `target`. `carry` gets both directions of each connection, and passes on what it likes. */
export function createRelay(target: NetConnectOpts, carry: (direction: Direction) => void): Server {
  return createServer((near) => {
    const far = connect(target);
    for (const socket of [near, far]) socket.setNoDelay(true).on('error', () => {});
    carry({ from: near, to: far, isAnswer: false });
    carry({ from: far, to: near, isAnswer: true });
  });
}
