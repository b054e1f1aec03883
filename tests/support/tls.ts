import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { createServer, type Server } from 'node:https';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import type { Lifetime } from './lifetime';
import { listen } from './loopback';
import { scratchFolder } from './programs';
import { createRelay } from './relay';

/** A new key and a certificate for localhost. Only `file`, which holds the certificate, vouches for it. */
export function selfSigned(): { file: string; key: Buffer; cert: Buffer } {
  const cwd = scratchFolder();
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost
    -addext subjectAltName=DNS:localhost -addext basicConstraints=critical,CA:FALSE -keyout key.pem -out cert.pem`;
  execFileSync('openssl', request.split(/\s+/), { cwd, stdio: 'ignore' });
  const file = join(cwd, 'cert.pem');
  return { file, key: readFileSync(join(cwd, 'key.pem')), cert: readFileSync(file) };
}

/** Makes servers for localhost whose handshakes take `delayMs` longer. */
export function slowTls(delayMs: number): { certificate: string; create(listener: RequestListener): Server } {
  const { file, key, cert } = selfSigned();
  const context = createSecureContext({ key, cert });
  const create = (listener: RequestListener) =>
    createServer({ SNICallback: (_, done) => setTimeout(() => done(null, context), delayMs) }, listener);
  return { certificate: file, create };
}

/** Serves `listener` over real TLS, `roundTrip` milliseconds away, and returns the origin. */
export async function serveFarAway(
  t: Lifetime,
  listener: RequestListener,
  roundTrip: number,
): Promise<string> {
  const { key, cert } = selfSigned();
  const port = await listen(t, createServer({ key, cert, keepAliveTimeout: 60_000 }, listener));
  const relay = createRelay({ port, host: '127.0.0.1' }, ({ from, to }) => {
    from.on('data', (data) => setTimeout(() => to.write(data), roundTrip / 2));
    from.on('close', () => setTimeout(() => to.destroy(), roundTrip));
  });
  return `https://localhost:${await listen(t, relay)}`;
}
