import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer as createHttpServer, type RequestListener } from 'node:http';
import { type AddressInfo, createServer, type Server } from 'node:net';
import type { Lifetime } from './lifetime';

/** Listens on a loopback port, by default a free one, until `t.after`. Returns the port. */
export async function listen(
  t: Lifetime,
  server: Server & { closeAllConnections?(): void },
  port = 0,
): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  t.after(() => {
    server.closeAllConnections?.();
    server.close();
  });
  return (server.address() as AddressInfo).port;
}

/** The same for a new HTTP server. Returns its origin. */
export async function serveHttp(t: Lifetime, listener: RequestListener, port = 0): Promise<string> {
  return `http://127.0.0.1:${await listen(t, createHttpServer(listener), port)}`;
}

/** Undefined if the port is taken. */
async function hold(port: number): Promise<Server | undefined> {
  const server = createServer().listen(port, '127.0.0.1').unref();
  return once(server, 'listening').then(
    () => server,
    () => undefined,
  );
}

/**
 * A port that stays free while tests run side by side. It is below those that the kernel hands out,
 * and this process claims it by holding the odd port after it.
 */
export async function freePort(): Promise<number> {
  for (let attempt = 0; attempt < 100; attempt++) {
    const port = 2 * randomInt(10_000, 16_000);
    const server = (await hold(port + 1)) && (await hold(port));
    if (!server) continue;
    await once(server.close(), 'close');
    return port;
  }
  throw new Error('No port of 127.0.0.1 can be listened on');
}
