// A real OpenID provider, over HTTPS on loopback.

import { generateKeyPairSync, type KeyObject, randomUUID } from 'node:crypto';
import type { RequestListener } from 'node:http';
import { createServer } from 'node:https';
import { decodeJwt, type JWTPayload, SignJWT } from 'jose';
import Provider from 'oidc-provider';
import type { Lifetime } from './lifetime';
import { listen } from './loopback';
import { selfSigned } from './tls';

export const CLIENT = { id: 'ttft', secret: 'hush+hush/of the client' };

export interface Key {
  kid: string;
  privateKey: KeyObject;
}

export interface OpenIdProvider {
  issuer: string;
  /** The file that vouches for it. */
  certificate: string;
  /** Changes each ID token, and signs it again with `key` or else the provider's own. */
  spoil?: { claims?: JWTPayload; key?: Partial<Key> };
  /** Starts afresh with a new key, and without the old one. */
  rotate(): void;
}

export const newKey = (): Key => ({
  kid: randomUUID(),
  ...generateKeyPairSync('rsa', { modulusLength: 2048 }),
});

/** `people` are claims by login, and any password will do. As the standard has it, they are only in the user info. */
export async function startProvider(
  t: Lifetime,
  callback: string,
  people: Record<string, object>,
): Promise<OpenIdProvider> {
  const tls = selfSigned();
  let handle: RequestListener;
  const server = createServer(tls, (request, response) => handle(request, response));
  const own: OpenIdProvider = {
    issuer: `https://localhost:${await listen(t, server)}`,
    certificate: tls.file,
    rotate,
  };

  function rotate(): void {
    const key = newKey();
    const provider = new Provider(own.issuer, {
      clients: [{ client_id: CLIENT.id, client_secret: CLIENT.secret, redirect_uris: [callback] }],
      jwks: { keys: [{ ...key.privateKey.export({ format: 'jwk' }), kid: key.kid }] },
      pkce: { required: () => true },
      claims: { email: ['email', 'email_verified'], profile: ['name'], groups: ['groups'] },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
    });
    provider.use(async (context, next) => {
      await next();
      const body = context.body as { id_token?: string } | undefined;
      if (!own.spoil || !body?.id_token) return;
      const { kid, privateKey } = { ...key, ...own.spoil.key };
      const claims = { ...decodeJwt<JWTPayload>(body.id_token), ...own.spoil.claims };
      body.id_token = await new SignJWT(claims).setProtectedHeader({ alg: 'RS256', kid }).sign(privateKey);
    });
    handle = provider.callback();
  }
  rotate();
  return own;
}
