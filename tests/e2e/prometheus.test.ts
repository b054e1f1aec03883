import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Machine, ROOT, sample, until } from '../support/collector';
import { freePort } from '../support/loopback';
import { scratchFolder, serve } from '../support/programs';

const RULES = join(ROOT, 'deploy/prometheus-rules.yml');
const GRAFANA = JSON.parse(readFileSync(join(ROOT, 'deploy/grafana-dashboard.json'), 'utf8'));
const ODD_MODEL = 'a "quoted" \\ {modèle}';
const WAITS = { tpot_ms: 20, e2e_ms: 4000, final_answer_ms: 3000, silence_ms: 700 };

function promtool(args: string[], input?: string): void {
  const { status, stdout, stderr } = spawnSync('promtool', args, { input, encoding: 'utf8' });
  assert.equal(status, 0, stdout + stderr);
}

test('promtool accepts the example rules, and they fire when they should', () => {
  promtool(['check', 'rules', RULES]);
  promtool(['test', 'rules', join(ROOT, 'tests/e2e/prometheus-rules.test.yml')]);
});

test('a real Prometheus scrapes the collector with a read token, and answers each query of the Grafana dashboard', async (t) => {
  const machine = new Machine(t);
  const collector = await machine.start('serve');
  await collector.addSite('shop');
  const { token } = await collector.api('tokens', { method: 'POST', body: { role: 'read' } });
  const turn = (ttft_ms: number) => sample({ ttft_ms, ...WAITS, timezone: 'Asia/Tokyo', model: ODD_MODEL });
  await collector.beacon('shop', [...[300, 300, 400, 3000].map(turn), sample({ outcome: 'lost' })]);

  const metrics = await fetch(`${collector.url}/metrics`, { headers: { Authorization: `Bearer ${token}` } });
  promtool(['check', 'metrics'], await metrics.text());

  const job = {
    job_name: 'ttft',
    scrape_interval: '1s',
    authorization: { credentials: token },
    static_configs: [{ targets: [new URL(collector.url).host] }],
  };
  const [cwd, port] = [scratchFolder(), await freePort()];
  const address = `127.0.0.1:${port}`;
  writeFileSync(join(cwd, 'prometheus.yml'), JSON.stringify({ rule_files: [RULES], scrape_configs: [job] }));
  const flags = [
    '--config.file=prometheus.yml',
    `--web.listen-address=${address}`,
    '--storage.tsdb.path=data',
  ];
  await serve(t, port, ['prometheus', ...flags], { cwd });

  async function ask(query: string): Promise<{ metric: Record<string, string>; value: [number, string] }[]> {
    const answer = await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query })}`);
    return answer.ok ? (await answer.json()).data.result : [];
  }
  await until('a scrape', async () => (await ask('up == 1')).length);
  const [median] = await ask('histogram_quantile(0.5, ttft_time_to_first_token_seconds_bucket)');
  const { site, country, model } = median.metric;
  assert.deepEqual([site, country, model], ['shop', 'JP', ODD_MODEL]);
  // The second of three turns in the bucket from 0.25 to 0.5.
  assert.equal(Number(median.value[1]).toFixed(4), '0.4167');

  const { groups } = (await (await fetch(`http://${address}/api/v1/rules`)).json()).data;
  const queries: string[] = groups.flatMap(({ rules }) => rules.map(({ query }) => query));
  const selectors = new Set(queries.join(' ').match(/\bttft_\w+(\{[^}]*\})?/g));
  assert.ok(selectors.size >= 8);
  for (const selector of selectors) assert.notDeepEqual(await ask(selector), [], selector);

  const failed = sample({ outcome: 'error', timezone: 'Asia/Tokyo', model: ODD_MODEL });
  for (let beacon = 0; beacon < 2; beacon++)
    await collector.beacon('shop', [...Array(99).fill(300).map(turn), { ...failed, id: sample().id }]);
  await until('a later scrape', async () => (await ask('sum(ttft_turns_total) == 204')).length);
  // As Grafana fills them in, with All chosen.
  const filled = (query: string) => query.replace(/\$__\w+/g, '5m').replace(/\$(site|country|model)/g, '.*');
  const values: Record<string, number> = {};
  for (const { title, targets } of GRAFANA.panels) {
    for (const { expr } of targets) {
      const [first] = await ask(filled(expr));
      values[title] = Number(first?.value[1]);
      assert.ok(Number.isFinite(values[title]), expr);
    }
  }
  assert.deepEqual(
    [values['Within objective'], values['Failed or abandoned']].map((it) => it.toFixed(2)),
    ['0.99', '0.01'],
  );
  for (const { query } of GRAFANA.templating.list.filter(({ type }) => type === 'query')) {
    const [, selector, label] = query.match(/^label_values\((.*), (\w+)\)$/);
    assert.ok((await ask(filled(selector)))[0].metric[label], query);
  }
});
