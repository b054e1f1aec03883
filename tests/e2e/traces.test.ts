// OpenTelemetry's standard variables. What the spans hold is in the collector's own tests.

import assert from 'node:assert/strict';
import type { IncomingHttpHeaders } from 'node:http';
import { createServer } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { type TestContext, test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { ADMIN_TOKEN, Machine, sample, until } from '../support/collector';
import { listen } from '../support/loopback';
import { selfSigned } from '../support/tls';

/** Over HTTPS, and only for a client with a certificate. */
async function receiver(t: TestContext) {
  const [own, client] = [selfSigned(), selfSigned()];
  const requests: { url?: string; headers: IncomingHttpHeaders; body: Buffer }[] = [];
  const server = createServer({ ...own, ca: client.cert, requestCert: true }, async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await buffer(request) });
    response.end();
  });
  const env = {
    TTFT_ADMIN_TOKEN: ADMIN_TOKEN,
    OTEL_EXPORTER_OTLP_CERTIFICATE: own.file,
    OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE: client.file,
    OTEL_EXPORTER_OTLP_CLIENT_KEY: client.file.replace('cert.pem', 'key.pem'),
  };
  return { url: `https://localhost:${await listen(t, server)}`, requests, env };
}

test('traces follow the standard variables, and the flag outranks them', async (t) => {
  const [machine, { url, requests, env }] = [new Machine(t), await receiver(t)];
  async function turn(variables: object, ...flags: string[]): Promise<string> {
    machine.env = { ...env, ...variables };
    const collector = await machine.start('serve', ...flags);
    await collector.addSite('shop').catch(() => {});
    await collector.beacon('shop', [sample({ model: 'big' })]);
    await collector.stop('SIGTERM');
    return collector.run.stderr;
  }
  const log = await turn({
    OTEL_EXPORTER_OTLP_ENDPOINT: `${url}/hush/`,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_EXPORTER_OTLP_HEADERS: 'Authorization=Bearer%20hush,x-team=a',
    OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip',
    OTEL_RESOURCE_ATTRIBUTES: 'deployment.environment.name=prod',
  });
  const { url: path, headers, body } = await until('the spans', () => requests.shift());
  assert.deepEqual([path, headers.authorization, headers['x-team']], ['/hush/v1/traces', 'Bearer hush', 'a']);
  const [{ resource, scopeSpans }] = JSON.parse(gunzipSync(body).toString()).resourceSpans;
  const named = Object.fromEntries(resource.attributes.map(({ key, value }) => [key, value.stringValue]));
  assert.deepEqual([named['service.name'], named['deployment.environment.name']], ['ttft', 'prod']);
  assert.equal(scopeSpans[0].spans[0].name, 'chat big');
  assert.doesNotMatch(log, /hush/);

  const both = { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${url}/as-it-is` };
  await turn({ ...both, OTEL_SERVICE_NAME: 'shop-in-browsers' });
  await turn({ ...both, OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, '--otlp-endpoint', `${url}/flag`);
  assert.deepEqual(
    requests
      .splice(0)
      .map((it) => [it.url, it.headers['content-type'], it.body.includes('shop-in-browsers')]),
    [
      ['/as-it-is', 'application/x-protobuf', true],
      ['/flag/v1/traces', 'application/x-protobuf', false],
    ],
  );

  assert.match(await turn({ ...both, OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }), /no traces are sent: .* gRPC/);
  const distrusting = {
    OTEL_EXPORTER_OTLP_CERTIFICATE: selfSigned().file,
    OTEL_EXPORTER_OTLP_TIMEOUT: '500',
  };
  assert.match(await turn({ ...both, ...distrusting }), /traces are being lost: .*certificate/);
  assert.deepEqual(requests, []);
  const refused = await machine.run(['serve', '--listen', '0', '--otlp-endpoint', url], {
    env: { OTEL_EXPORTER_OTLP_TIMEOUT: '5s' },
  });
  assert.match(refused.stderr, /OTEL_EXPORTER_OTLP_TIMEOUT must be a number of milliseconds/);
});
