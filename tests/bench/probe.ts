// The probe's size, accuracy and main-thread cost in Chromium. See docs/metrics.md.
// Usage: node --import tsx bench/probe.ts [size] [accuracy] [cost] [tasks] [pageAlone]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import type { Browser } from 'playwright-core';
import { serveSite, tag } from '../support/browser/site';
import { launchChromium } from '../support/chromium';
import { Scope } from '../support/lifetime';
import { GENERATED } from '../support/probe-files';
import { DONE, ROLE, reply, say } from '../support/replies';
import { until } from '../support/until';
import { cost, openTelemetry, tasks } from './probe-cost';
import { pageAlone } from './probe-page';
import { rank } from './rank';

const TURNS = 100;

function size(): void {
  const files = readdirSync(GENERATED).map((name) => [name, readFileSync(join(GENERATED, name))]);
  const row = ([name, content]) => [
    name,
    { brotli: brotliCompressSync(content).length, gzip: gzipSync(content, { level: 9 }).length },
  ];
  console.table(Object.fromEntries([...files, ['OpenTelemetry, no exporter', openTelemetry]].map(row)));
}

/** Each turn blocks for a different time between changing the DOM and painting. */
async function accuracy(browser: Browser): Promise<void> {
  const scope = new Scope();
  const site = await serveSite(scope, {
    head: tag(),
    routes: { '/api/reply': reply([ROLE, 40, say('Hello'), DONE]) },
  });
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.evaluate(`window.truth = [];
    new PerformanceObserver((list) => truth.push(list.getEntries()[0].renderTime - marks.send)).observe({ type: 'element' });
    onSend(() => chat((text) => {
      log.innerHTML = '<p elementtiming="token">' + text + '</p>';
      block((truth.length * 7) % 40);
    }, log.replaceChildren()));
    loadWasm()`);
  for (let turn = 1; turn <= TURNS; turn++) {
    await page.click('#send');
    await until(
      'the turn ends',
      async () => site.samples.length === turn && page.evaluate(`truth.length === ${turn}`),
    );
  }
  const truth: number[] = await page.evaluate('truth');
  const errors = truth.map((time, turn) => site.samples[turn].ttft_ms - time);
  const sizes = errors.map(Math.abs);
  const figures = {
    'median |error|': rank(sizes, 50),
    'p95 |error|': rank(sizes, 95),
    'median error': rank(errors, 50),
  };
  console.table(
    Object.fromEntries(Object.entries(figures).map(([name, ms]) => [`${name}, ms`, +ms.toFixed(1)])),
  );
  await page.close();
  await scope.end();
}

const chosen = process.argv.slice(2);
// Or else the debugger that drives the browser has each script parsed again, for its stack traces.
const browser = await launchChromium(['--js-flags=--no-enable-lazy-source-positions']);
for (const benchmark of [size, accuracy, cost, tasks, pageAlone]) {
  if (chosen.length === 0 || chosen.includes(benchmark.name)) await benchmark(browser);
}
await browser.close();
