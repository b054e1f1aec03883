// What the probe takes of the main thread, beside no probe and beside OpenTelemetry.

import type { Browser, CDPSession } from 'playwright-core';
import { serveSite, tag } from '../support/browser/site';
import { bundleSource } from '../support/bundle';
import { Scope } from '../support/lifetime';
import { DONE, delta, ROLE, reply, say, whole } from '../support/replies';
import { until } from '../support/until';
import { rank } from './rank';

const SHORT_TURN = 10;
const ROUNDS = 11;

/** OpenTelemetry's fetch instrumentation, which keeps its spans in memory. */
export const openTelemetry = bundleSource(`
  import { InMemorySpanExporter, SimpleSpanProcessor, WebTracerProvider } from '@opentelemetry/sdk-trace-web';
  import { FetchInstrumentation } from '@opentelemetry/instrumentation-fetch';
  new WebTracerProvider({ spanProcessors: [new SimpleSpanProcessor(new InMemorySpanExporter())] }).register();
  new FetchInstrumentation().enable();`);

/** The least that any monitor must do to see a reply's bytes and still pass a cancel on. */
const PASS_THROUGH = `<script>{
  const { fetch } = window;
  window.fetch = (...args) => fetch(...args).then((response) => {
    const reader = response.body.getReader();
    const pull = (to) => reader.read().then(({ done, value }) => (done ? to.close() : to.enqueue(value)));
    return new Response(new ReadableStream({ type: 'bytes', pull }), response);
  });
}</script>`;

const DRAWS_ALL = '<script>drawn = Infinity</script>';

const CASES: [name: string, head: string, field: string][] = [
  ['no probe', '', 'content'],
  ['ttft', tag(), 'content'],
  ['OpenTelemetry', '<script src="/otel.js"></script>', 'content'],
  ['a stream that only passes chunks on', PASS_THROUGH, 'content'],
  ['ttft, hidden reasoning', tag(), 'reasoning'],
  ['passing on, every word drawn', PASS_THROUGH + DRAWS_ALL, 'content'],
  ['ttft, every word drawn', tag() + DRAWS_ALL, 'content'],
];

/** The case that passes chunks on in the same page. */
function peerOf(index: number): number {
  const page = CASES[index][1].includes(DRAWS_ALL) ? DRAWS_ALL : '';
  return CASES.findIndex(([, head]) => head === PASS_THROUGH + page);
}

function eventsOf(field: string, length: number): string[] {
  const envelope = {
    id: 'chatcmpl-4ef92b12fb9d486f8b98af9b5ecac',
    object: 'chat.completion.chunk',
    created: 1758144596,
  };
  const tokens = Array.from({ length }, (_, index) => delta({ [field]: ` word${index}` }, envelope));
  return [ROLE, ...tokens, say('.'), DONE];
}

/** The network would join events that follow at once, so these come from a stream in the page, a task each. */
const backToBack = (events: string[]): string => `<script>
  const events = ${JSON.stringify(events)};
  window.fetch = async (url, init) => {
    if (url !== '/api/reply') return nativeFetch(url, init);
    const chunks = events.map((event) => new TextEncoder().encode(event)).reverse();
    const pull = (to) => scheduler.postTask(() => (chunks.length ? to.enqueue(chunks.pop()) : to.close()));
    return new Response(new ReadableStream({ type: 'bytes', pull }), { headers: { 'content-type': 'text/event-stream' } });
  };
</script>`;

async function openChat(browser: Browser, head: string, events: string[]) {
  const steps = events.flatMap((event) => [event, 2]);
  const routes = { '/api/reply': reply(steps), '/otel.js': whole(openTelemetry, 'text/javascript') };
  const scope = new Scope();
  const site = await serveSite(scope, { head, routes });
  const page = await browser.newPage();
  await page.goto(site.url);
  // Mostly only the first words are drawn, so that layout does not drown the difference.
  await page.evaluate(`onSend(() => {
    log.replaceChildren();
    let words = 0, line;
    return chat((text) => {
      if (words >= (window.drawn ?? 4)) return;
      if (words++ % 50 === 0) line = add();
      line.append(text);
    });
  });
  sleep(200)`);
  const send = async (monitor = head) => {
    const sent = site.samples.length;
    await page.evaluate('send.click(); finished.then(() => sleep(700))');
    // The probe holds a turn for seconds if it doubts the paint, and that work counts too.
    if (monitor.includes(tag())) await until('the turn is measured', () => site.samples[sent]?.ttft_ms);
  };
  return { page, send, close: () => page.close().then(() => scope.end()) };
}

/** The main thread's CPU time while `action` runs, in milliseconds. */
export async function threadTime(session: CDPSession, action: () => Promise<unknown>): Promise<number> {
  const seconds = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value;
  const before = await seconds();
  await action();
  return ((await seconds()) - before) * 1000;
}

/** The main thread's CPU time in milliseconds, for each case and length of turn in each round. They take turns. */
async function timeEach(browser: Browser, isPaced: boolean, lengths: number[]): Promise<number[][][]> {
  const chats = [];
  for (const [, head, field] of CASES) {
    for (const length of lengths) {
      const events = eventsOf(field, length);
      const chat = await openChat(browser, isPaced ? head : backToBack(events) + head, events);
      const session = await chat.page.context().newCDPSession(chat.page);
      await session.send('Performance.enable', { timeDomain: 'threadTicks' });
      chats.push({ ...chat, session, times: [] });
    }
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const { session, send, times } of chats) times.push(await threadTime(session, send));
  }
  for (const chat of chats) await chat.close();
  return CASES.map(() => chats.splice(0, lengths.length).map((chat) => chat.times));
}

/** What a turn costs whatever its length is taken from a short one, and the rest is the events'. */
export async function cost(browser: Browser): Promise<void> {
  for (const [title, isPaced, events] of [
    ['Events back to back', false, 5000],
    ['Events 2 ms apart, over the network', true, 1000],
  ] as const) {
    const times = await timeEach(browser, isPaced, [SHORT_TURN, SHORT_TURN + events]);
    const perEvent = times.map(([short, long]) =>
      long.map((time, round) => ((time - short[round]) * 1000) / events),
    );
    const spread = (own: number[], peer: number[]) => {
      const more = own.map((time, round) => Math.round(time - peer[round]));
      return `${rank(more, 50)} (${rank(more, 25)} to ${rank(more, 75)})`;
    };
    const row = (index: number) => ({
      'µs an event': Math.round(rank(perEvent[index], 50)),
      'more than passing on': spread(perEvent[index], perEvent[peerOf(index)]),
      'ms a short turn, more than no probe': spread(times[index][0], times[0][0]),
    });
    console.log(title);
    console.table(Object.fromEntries(CASES.map(([name], index) => [name, row(index)])));
  }
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  tdur?: number;
}

/**
 * The CPU time of the page's longest task, from the monitor's download to its first beacon. An earlier
 * turn has paid what the browser's own first request and layout cost.
 */
async function longestTask(browser: Browser, script: string): Promise<number> {
  const chat = await openChat(browser, '', eventsOf('content', 200));
  await chat.send();
  await browser.startTracing(chat.page, {
    categories: ['disabled-by-default-devtools.timeline', 'blink.user_timing'],
  });
  await chat.page.evaluate(
    `document.head.append(document.createRange().createContextualFragment('${script}')); sleep(300)`,
  );
  await chat.send(script);
  await chat.page.evaluate('void performance.mark("done")');
  const trace: TraceEvent[] = JSON.parse((await browser.stopTracing()).toString()).traceEvents;
  await chat.close();
  const main = trace.find(({ name }) => name === 'done');
  const own = trace.filter(
    ({ name, pid, tid }) => name === 'RunTask' && pid === main.pid && tid === main.tid,
  );
  return Math.max(...own.map((task) => task.tdur ?? 0)) / 1000;
}

export async function tasks(browser: Browser): Promise<void> {
  const rows: Record<string, object> = {};
  for (const [name, head] of CASES.slice(0, 3)) {
    const times: number[] = [];
    while (times.length < ROUNDS) times.push(await longestTask(browser, head));
    rows[name] = { 'longest task, ms': +rank(times, 50).toFixed(1), worst: +rank(times, 100).toFixed(1) };
  }
  console.table(rows);
}
