import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { createServer, RequestListener } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import { scratchFolder } from './programs';

/** A new key and a certificate for localhost. Only `file`, which holds the certificate, vouches for it. */
export function selfSigned() {
  const cwd = scratchFolder();
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost
    -addext subjectAltName=DNS:localhost -addext basicConstraints=critical,CA:FALSE -keyout key.pem -out cert.pem`;
  execFileSync('openssl', request.split(/\s+/), { cwd, stdio: 'ignore' });
  const file = join(cwd, 'cert.pem');
  return { file, key: readFileSync(join(cwd, 'key.pem')), cert: readFileSync(file) };
}

/** Makes servers for localhost whose handshakes take `delayMs` longer. */
export function slowTls(delayMs: number) {
  const { file, key, cert } = selfSigned();
  const context = createSecureContext({ key, cert });
  const create = (listener: RequestListener) =>
    createTlsServer({ SNICallback: (_, done) => setTimeout(() => done(null, context), delayMs) }, listener);
  return { certificate: file, create: create as unknown as typeof createServer };
}
