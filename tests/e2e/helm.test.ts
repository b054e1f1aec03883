// The chart, installed in a real Kubernetes API server. That has no nodes, so its pod is run from the image's files.

import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { type TestContext, test } from 'node:test';
import { ADMIN_TOKEN, ROOT, until } from '../support/collector';
import { CHROOT, Image } from '../support/image';
import { freePort } from '../support/loopback';
import { emptyDatabase } from '../support/postgres';
import { needs, run, scratchFolder, serve } from '../support/programs';

const CHART = join(ROOT, 'deploy/helm');
const TOKEN = 'the-token-of-the-test-cluster';

/** etcd and kube-apiserver on loopback. */
async function startApiServer(t: TestContext) {
  const cwd = scratchFolder();
  const [etcd, peer, port] = [await freePort(), await freePort(), await freePort()];
  const etcdUrl = `http://127.0.0.1:${etcd}`;
  const etcdFlags = [`--listen-client-urls=${etcdUrl}`, `--advertise-client-urls=${etcdUrl}`];
  await serve(t, etcd, ['etcd', ...etcdFlags, `--listen-peer-urls=http://127.0.0.1:${peer}`], { cwd });

  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  writeFileSync(join(cwd, 'key.pem'), privateKey.export({ type: 'pkcs1', format: 'pem' }));
  writeFileSync(join(cwd, 'tokens.csv'), `${TOKEN},admin,admin,system:masters`);
  const flags = `--etcd-servers=${etcdUrl} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port=${port}
    --endpoint-reconciler-type=none --cert-dir=. --token-auth-file=tokens.csv --disable-admission-plugins=ServiceAccount
    --service-account-issuer=test --service-account-key-file=key.pem --service-account-signing-key-file=key.pem`;
  await serve(t, port, ['kube-apiserver', ...flags.split(/\s+/)], { cwd });

  const [url, caFile] = [`https://127.0.0.1:${port}`, join(cwd, 'apiserver.crt')];
  const call = async (path: string, body?: object) => {
    const headers = { Authorization: `Bearer ${TOKEN}`, 'Content-Type': 'application/json' };
    const options = { method: body ? 'POST' : 'GET', headers, ca: readFileSync(caFile), agent: false };
    const [response] = await once(request(url + path, options).end(JSON.stringify(body)), 'response');
    const answer = await json(response);
    assert.ok(response.statusCode < 300, JSON.stringify(answer));
    return JSON.parse(JSON.stringify(answer));
  };
  await until('the API server', () => call('/api/v1/namespaces/default').catch(() => false));
  return { call, env: { HELM_KUBEAPISERVER: url, HELM_KUBETOKEN: TOKEN, HELM_KUBECAFILE: caFile } };
}

function helm(args: string[], values: object, env = {}): Promise<string> {
  const HOME = scratchFolder();
  writeFileSync(join(HOME, 'values.json'), JSON.stringify(values));
  // Its own home, so that it sees no cluster of the user's.
  return run('helm', [...args, CHART, '--values', join(HOME, 'values.json')], {
    env: { PATH: process.env.PATH, HOME, ...env },
  });
}

test('the chart passes lint, and names what is wrong with its values', needs('helm'), async () => {
  const least = { image: 'ttft:test', existingSecret: 'mine' };
  await helm(['lint', '--strict'], least);
  const rendered = await helm(['template'], least);
  assert.match(rendered, /secretRef:\s+name: "mine"/);
  assert.doesNotMatch(rendered, /kind: (Secret|Ingress)/);
  const mistakes: [object, RegExp][] = [
    [{ image: '' }, /set image/],
    [{ existingSecret: '' }, /set secretEnv.TTFT_DATABASE_URL/],
    [{ secretEnv: { TTFT_ADMIN_TOKEN: 'x' } }, /not both/],
    [{ ingress: { host: 'ttft.example' } }, /set env.TTFT_TRUSTED_PROXY/],
    [{ env: { TTFT_LISTEN: '9000' } }, /TTFT_LISTEN is the chart's/],
    [{ replicaCount: 3 }, /replicaCount/],
  ];
  for (const [values, cause] of mistakes)
    await assert.rejects(helm(['template'], { ...least, ...values }), cause);
});

test(
  'Kubernetes accepts it, and its pod answers its probes',
  needs('helm', 'etcd', 'kube-apiserver', CHROOT),
  async (t) => {
    const [{ call, env }, image, database] = [
      await startApiServer(t),
      await Image.assemble(t),
      await emptyDatabase(t),
    ];
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    await call('/api/v1/namespaces', { metadata: { name: 'strict', labels } });
    const values = {
      image: 'ttft:test',
      secretEnv: { TTFT_DATABASE_URL: database.tcpUrl, TTFT_ADMIN_TOKEN: ADMIN_TOKEN },
      dashboardUrl: 'https://tools.example/ttft',
      env: { TTFT_TRUSTED_PROXY: '10.0.0.0/8,fd00::/8', TTFT_RATE_LIMIT: 1_000_000 },
      ingress: { host: 'ttft.example', className: 'nginx', tlsSecret: 'tls' },
      volumes: [{ name: 'ca', configMap: { name: 'private-ca' } }],
      volumeMounts: [{ name: 'ca', mountPath: '/etc/ca' }],
    };
    await helm(['install', '--namespace', 'strict', 'ttft'], values, env);
    const read = (api: string, kind: string) => call(`/${api}/namespaces/strict/${kind}/ttft`);

    const { replicas, template } = (await read('apis/apps/v1', 'deployments')).spec;
    const pod = await call('/api/v1/namespaces/strict/pods', {
      ...template,
      metadata: { ...template.metadata, name: 'one' },
    });
    const [service, budget] = [
      await read('api/v1', 'services'),
      await read('apis/policy/v1', 'poddisruptionbudgets'),
    ];
    assert.deepEqual([replicas, budget.spec.maxUnavailable], [2, 1]);
    assert.deepEqual(service.spec.selector, pod.metadata.labels);
    assert.deepEqual(budget.spec.selector.matchLabels, pod.metadata.labels);

    const [container] = pod.spec.containers;
    const mounts = container.volumeMounts.map(({ mountPath }) => mountPath);
    assert.deepEqual(mounts, ['/tmp', '/etc/ca']);
    const { data } = await call(`/api/v1/namespaces/strict/secrets/${container.envFrom[0].secretRef.name}`);
    const variables = Object.fromEntries([
      ...Object.entries<string>(data).map(([name, value]) => [name, atob(value)]),
      ...container.env.map(({ name, value }) => [name, value]),
    ]);
    assert.equal(variables.TTFT_DASHBOARD_URL, 'https://tools.example/ttft');
    const collector = await image.start(variables);
    const listeners = {
      [variables.TTFT_LISTEN]: collector.url,
      [variables.TTFT_INGEST_LISTEN]: collector.run.stdout.match(/Ingest +(\S+)/)[1],
    };
    const status = async (portName: string, path: string) => {
      const { containerPort } = container.ports.find(({ name }) => name === portName);
      return (await fetch(listeners[`0.0.0.0:${containerPort}`] + path)).status;
    };
    for (const { httpGet } of [container.startupProbe, container.readinessProbe, container.livenessProbe]) {
      assert.equal(await status(httpGet.port, httpGet.path), 200);
    }
    assert.match(await image.ttft('site', 'add', 'shop'), /https:\/\/ttft.example\/ttft.js/);

    const [{ backend }] = (await read('apis/networking.k8s.io/v1', 'ingresses')).spec.rules[0].http.paths;
    const { targetPort } = service.spec.ports.find(({ name }) => name === backend.service.port.name);
    const statuses = ['/ttft.js', '/login', '/v1/sites'].map((path) => status(targetPort, path));
    assert.deepEqual(await Promise.all(statuses), [200, 404, 404]);
  },
);
