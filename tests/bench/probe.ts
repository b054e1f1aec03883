// The probe's size, accuracy and main-thread cost in Chromium. See docs/metrics.md.
// Usage: node --import tsx bench/probe.ts [size] [accuracy] [cost]
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { type Browser, chromium } from 'playwright-core';
import { DONE, delta, ROLE, reply, say, whole } from '../browser/support/replies.js';
import { serve, tag } from '../browser/support/site.js';
import { until } from '../browser/support/until.js';

const TURNS = 100;
const EVENTS = 1000;
const ROUNDS = 5;
const GENERATED = new URL('../../web/loader/generated/', import.meta.url);

const rank = (values: number[], percent: number): number =>
  values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil((percent * values.length) / 100) - 1)];
const gzipped = (input: string | Buffer): number => execFileSync('gzip', ['-9'], { input }).length;

/** OpenTelemetry's fetch instrumentation, which keeps its spans in memory. */
const openTelemetry = buildSync({
  stdin: {
    resolveDir: import.meta.dirname,
    contents: `import { InMemorySpanExporter, SimpleSpanProcessor, WebTracerProvider } from '@opentelemetry/sdk-trace-web';
      import { FetchInstrumentation } from '@opentelemetry/instrumentation-fetch';
      new WebTracerProvider({ spanProcessors: [new SimpleSpanProcessor(new InMemorySpanExporter())] }).register();
      new FetchInstrumentation().enable();`,
  },
  bundle: true,
  minify: true,
  write: false,
}).outputFiles[0].text;

function size(): void {
  const files = readdirSync(GENERATED).map((name) => [name, gzipped(readFileSync(new URL(name, GENERATED)))]);
  console.table(Object.fromEntries([...files, ['OpenTelemetry, no exporter', gzipped(openTelemetry)]]));
}

/** Each turn blocks for a different time between changing the DOM and painting. */
async function accuracy(browser: Browser): Promise<void> {
  const site = await serve({ head: tag(), routes: { '/api/reply': reply([ROLE, 40, say('Hello'), DONE]) } });
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.evaluate(`window.truth = [];
    new PerformanceObserver((list) => truth.push(list.getEntries()[0].renderTime - marks.send)).observe({ type: 'element' });
    onSend(() => chat((text) => {
      log.innerHTML = '<p elementtiming="token">' + text + '</p>';
      block((truth.length * 7) % 40);
    }, log.replaceChildren()));
    wasmLoaded`);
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
  site.close();
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  tdur?: number;
}

/** The CPU time of a fresh page's main thread over one reply, and its longest task, in microseconds. */
async function stream(
  browser: Browser,
  head: string,
  field: string,
): Promise<[total: number, longest: number]> {
  const envelope = {
    id: 'chatcmpl-4ef92b12fb9d486f8b98af9b5ecac',
    object: 'chat.completion.chunk',
    created: 1758144596,
  };
  const events = Array.from({ length: EVENTS }, (_, index) => [
    delta({ [field]: ` word${index}` }, envelope),
    2,
  ]);
  const steps = [ROLE, ...events.flat(), say('.'), DONE];
  const routes = { '/api/reply': reply(steps), '/otel.js': whole(openTelemetry, 'text/javascript') };
  const site = await serve({ head, routes });
  const page = await browser.newPage();
  await page.goto(site.url);
  // Only the first token is drawn, so that layout does not drown the difference.
  await page.evaluate('onSend(() => chat((text) => log.textContent ||= text)); sleep(300)');
  await browser.startTracing(page, {
    categories: ['disabled-by-default-devtools.timeline', 'blink.user_timing'],
  });
  await page.click('#send');
  await page.evaluate('finished.then(() => sleep(400)).then(() => void performance.mark("done"))');
  const trace: TraceEvent[] = JSON.parse((await browser.stopTracing()).toString()).traceEvents;
  if (head === tag() && !site.samples[0]?.ttft_ms) throw new Error('The probe did not measure the turn');
  await page.close();
  site.close();
  const main = trace.find(({ name }) => name === 'done');
  const tasks = trace.filter(
    ({ name, pid, tid }) => name === 'RunTask' && pid === main?.pid && tid === main.tid,
  );
  const times = tasks.map((task) => task.tdur ?? 0);
  return [times.reduce((sum, time) => sum + time, 0), Math.max(...times)];
}

async function cost(browser: Browser): Promise<void> {
  const cases: [name: string, head: string, field: string][] = [
    ['no probe', '', 'content'],
    ['ttft', tag(), 'content'],
    ['OpenTelemetry', '<script src="/otel.js"></script>', 'content'],
    ['ttft, hidden reasoning', tag(), 'reasoning'],
  ];
  const runs = cases.map((): [number, number][] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, [, head, field]] of cases.entries())
      runs[index].push(await stream(browser, head, field));
  }
  const median = (index: number, part: number): number =>
    rank(
      runs[index].map((run) => run[part]),
      50,
    );
  const row = (index: number) => ({
    'µs an event': Math.round(median(index, 0) / EVENTS),
    'more than no probe': Math.round((median(index, 0) - median(0, 0)) / EVENTS),
    'longest task, ms': +(median(index, 1) / 1000).toFixed(1),
  });
  console.table(Object.fromEntries(cases.map(([name], index) => [name, row(index)])));
}

const chosen = process.argv.slice(2);
const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
for (const benchmark of [size, accuracy, cost]) {
  if (chosen.length === 0 || chosen.includes(benchmark.name)) await benchmark(browser);
}
await browser.close();
