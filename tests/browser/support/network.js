// Real TLS behind a proxy that delays.

import { createServer as createTlsServer } from 'node:https';
import { connect, createServer } from 'node:net';
import { listen } from '../../support/loopback';
import { selfSigned } from '../../support/tls';

/** Serves `handle` over TLS, `roundTrip` milliseconds away, and returns the origin. */
export async function serveFarAway(context, handle, roundTrip) {
  const { key, cert } = selfSigned();
  const port = await listen(context, createTlsServer({ key, cert, keepAliveTimeout: 60_000 }, handle));
  const proxy = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on('data', (data) => setTimeout(() => to.write(data), roundTrip / 2));
      from.on('close', () => setTimeout(() => to.destroy(), roundTrip));
      from.on('error', () => {});
    }
  });
  return `https://localhost:${await listen(context, proxy)}`;
}
