// Run by scripts/test-uis, which installs the UIs first.

import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import type { Browser } from 'playwright-core';
import { CHROMIUM_FLAGS, launchChromium } from '../support/chromium';
import { Scope } from '../support/lifetime';
import { freePort } from '../support/loopback';
import { leave, open, type Played, playTurn, turnsFor } from './chat';
import { appFile, HERE } from './files';
import { type Model, startModel } from './model';
import { SCENARIOS } from './scenarios';
import { type Sink, startSink } from './sink';
import { parseTag, type Ui } from './ui';
import { COLUMNS, judge, type Verdict } from './verdict';

interface Stage {
  name: string;
  ui: Ui;
  url: string;
  model: Model;
  sink: Sink;
  browser: Browser;
}

const RECORD_DIR = process.env.RECORD_DIR ?? join(HERE, '../../crates/probe/tests/recorded');
const NAMES = readdirSync(join(HERE, 'apps'));
const USAGE = `Usage: scripts/test-uis [--record] [--verbose] [UI[:SCENARIO]...]
       MODEL_URL=… MODEL_NAME=… TTFT_SNIPPET=… [PORT=…] scripts/test-uis --serve UI
UIs: ${NAMES.join(', ')}
Scenarios: ${Object.keys(SCENARIOS).join(', ')}`;
/** Several UIs ask for fonts and styles from the internet. */
const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';

function usage(): never {
  console.error(USAGE);
  process.exit(2);
}

function readArguments() {
  const flag = { type: 'boolean', default: false } as const;
  try {
    return parseArgs({ options: { record: flag, verbose: flag, serve: flag }, allowPositionals: true });
  } catch {
    return usage();
  }
}

const { values: flags, positionals } = readArguments();

/** The scenarios of each UI, so that a UI named twice starts once. */
function choose(): Map<string, string[]> {
  const chosen = new Map<string, string[]>();
  for (const argument of positionals.length > 0 ? positionals : NAMES) {
    const [name, scenario] = argument.split(':');
    if (!NAMES.includes(name) || (scenario && !(scenario in SCENARIOS))) usage();
    chosen.set(name, [...(chosen.get(name) ?? []), ...(scenario ? [scenario] : Object.keys(SCENARIOS))]);
  }
  return chosen;
}

const load = async (name: string): Promise<Ui> => (await import(appFile(name, 'ui.ts'))).ui;

const lifetime = new Scope();

function saveRecording({ name, ui }: Stage, scenario: string, played: Played[], facts: string): void {
  if (!facts) throw new Error('Nothing was recorded: the probe told its core nothing');
  const turns = played.map(({ turn, paintMs }) => ({ outcome: turn.outcome, ttft_ms: paintMs ?? null }));
  const header = JSON.stringify({ ui: name, version: ui.version, turns });
  mkdirSync(RECORD_DIR, { recursive: true });
  writeFileSync(join(RECORD_DIR, `${name}-${scenario}.jsonl.gz`), gzipSync(`${header}\n${facts}`));
}

async function runScenario(stage: Stage, scenario: string): Promise<Verdict> {
  const { name, ui, url, model, sink, browser } = stage;
  const page = await browser.newPage({ viewport: { width: 1280, height: 1000 }, locale: 'en-US' });
  page.setDefaultTimeout(60_000);
  const warnings: string[] = [];
  page.on('console', (message) => message.text().startsWith('ttft') && warnings.push(message.text()));
  page.on('pageerror', ({ message }) => warnings.push(`the page threw: ${message}`));
  sink.samples.clear();
  try {
    await open(page, ui, url, flags.record);
    const played: Played[] = [];
    const turns = turnsFor(ui, SCENARIOS[scenario]);
    for (const turn of SCENARIOS[scenario].filter((turn) => !turns.includes(turn))) {
      console.log(`${name}:${scenario} skips "${turn.name}", for which it has no button`);
    }
    for (const turn of turns) played.push(await playTurn(page, ui, model, turn));
    const facts = await leave(page, sink.origin);
    if (flags.record) saveRecording(stage, scenario, played, facts);
    const verdict = judge(played, [...sink.samples.values()]);
    return { ...verdict, details: [...verdict.details, ...new Set(warnings)] };
  } catch (error) {
    const path = join(tmpdir(), `ttft-${name}-${scenario}.png`);
    await page.screenshot({ path });
    return {
      passed: false,
      cells: [],
      details: [String(error).split('\n')[0], ...warnings, `The page is in ${path}`],
    };
  } finally {
    await page.close();
  }
}

async function setStage(name: string): Promise<Stage> {
  const began = performance.now();
  const [ui, port] = [await load(name), await freePort()];
  const [model, sink] = [await startModel(lifetime), await startSink(lifetime, process.env.PROBE_DIR)];
  await ui.start({ lifetime, port, model, tag: parseTag(sink.snippet) });
  console.error(`==> ${name} ${ui.version} started in ${((performance.now() - began) / 1000).toFixed(1)} s`);
  const browser = await launchChromium([...CHROMIUM_FLAGS, LOOPBACK_ONLY]);
  lifetime.after(() => browser.close());
  return { name, ui, url: `http://127.0.0.1:${port}/`, model, sink, browser };
}

function printTable(rows: string[][]): void {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  for (const row of rows) console.log(row.map((cell, column) => cell.padEnd(width(column))).join('  '));
}

async function test(): Promise<void> {
  const rows = [['UI', 'scenario', 'result', ...COLUMNS]];
  const report = (name: string, scenario: string, { passed, cells, details }: Verdict): void => {
    const result = passed ? 'pass' : 'FAIL';
    rows.push([name, scenario, result, ...cells]);
    console.log(`${name}:${scenario} ${result}`);
    if (!passed || flags.verbose) for (const line of details) console.log(`    ${line}`);
    if (!passed) process.exitCode = 1;
  };
  for (const [name, scenarios] of choose()) {
    try {
      const stage = await setStage(name);
      for (const scenario of scenarios) report(name, scenario, await runScenario(stage, scenario));
    } catch (error) {
      report(name, '-', { passed: false, cells: [], details: [String(error)] });
    } finally {
      await lifetime.end();
    }
  }
  console.log();
  printTable(rows);
}

/** Runs one UI until Ctrl-C, in front of a real model and collector. */
async function serve(): Promise<void> {
  const { MODEL_URL: url, MODEL_NAME: name, TTFT_SNIPPET: snippet, PORT } = process.env;
  if (!url || !name || !snippet || positionals.length !== 1 || !NAMES.includes(positionals[0])) usage();
  const [ui, port] = [await load(positionals[0]), PORT ? Number(PORT) : await freePort()];
  await ui.start({ lifetime, port, model: { url, name }, tag: parseTag(snippet) });
  console.log(`Listening on http://127.0.0.1:${port}/`);
}

for (const signal of ['SIGINT', 'SIGTERM']) {
  once(process, signal)
    .then(() => lifetime.end())
    .then(() => process.exit(130));
}
await (flags.serve ? serve() : test());
