// What the probe takes of the main thread, beside no probe and beside OpenTelemetry.
import { buildSync } from 'esbuild';
import type { Browser, CDPSession } from 'playwright-core';
import { serve, tag } from '../browser/support/site.js';
import { DONE, delta, ROLE, reply, say, whole } from '../support/replies';
import { rank } from './rank';

const EVENTS = 1000;
const ROUNDS = 11;

/** OpenTelemetry's fetch instrumentation, which keeps its spans in memory. */
export const openTelemetry = buildSync({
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

/** The least that any monitor must do to see a reply's bytes and still pass a cancel on. */
const PASS_THROUGH = `<script>{
  const { fetch } = window;
  window.fetch = (...args) => fetch(...args).then((response) => {
    const reader = response.body.getReader();
    const pull = (to) => reader.read().then(({ done, value }) => (done ? to.close() : to.enqueue(value)));
    return new Response(new ReadableStream({ type: 'bytes', pull }), response);
  });
}</script>`;

const CASES: [name: string, head: string, field: string][] = [
  ['no probe', '', 'content'],
  ['ttft', tag(), 'content'],
  ['OpenTelemetry', '<script src="/otel.js"></script>', 'content'],
  ['a stream that only passes chunks on', PASS_THROUGH, 'content'],
  ['ttft, hidden reasoning', tag(), 'reasoning'],
];

function eventsOf(field: string): string[] {
  const envelope = {
    id: 'chatcmpl-4ef92b12fb9d486f8b98af9b5ecac',
    object: 'chat.completion.chunk',
    created: 1758144596,
  };
  const tokens = Array.from({ length: EVENTS }, (_, index) => delta({ [field]: ` word${index}` }, envelope));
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
  const site = await serve({ head, routes });
  const page = await browser.newPage();
  await page.goto(site.url);
  // Only the first words are drawn, so that layout does not drown the difference.
  await page.evaluate(`onSend(() => {
    log.replaceChildren();
    let words = 0;
    return chat((text) => words++ < 4 && log.append(text));
  });
  sleep(200)`);
  const send = async (monitor = head) => {
    const sent = site.samples.length;
    await page.evaluate('send.click(); finished.then(() => sleep(700))');
    if (monitor.includes(tag()) && !site.samples[sent]?.ttft_ms)
      throw new Error('The probe did not measure the turn');
  };
  return { page, send, close: () => page.close().then(site.close) };
}

/** The main thread's CPU time while `action` runs, in milliseconds. */
export async function threadTime(session: CDPSession, action: () => Promise<unknown>): Promise<number> {
  const seconds = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value;
  const before = await seconds();
  await action();
  return ((await seconds()) - before) * 1000;
}

/** Microseconds of the main thread's CPU time for each event, over whole turns. The cases take turns. */
async function timeEach(browser: Browser, isPaced: boolean): Promise<number[][]> {
  const chats = [];
  for (const [, head, field] of CASES) {
    const events = eventsOf(field);
    const chat = await openChat(browser, isPaced ? head : backToBack(events) + head, events);
    const session = await chat.page.context().newCDPSession(chat.page);
    await session.send('Performance.enable', { timeDomain: 'threadTicks' });
    chats.push({ ...chat, session });
  }
  const times = CASES.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, { session, send }] of chats.entries()) {
      times[index].push(((await threadTime(session, send)) * 1000) / EVENTS);
    }
  }
  for (const chat of chats) await chat.close();
  return times;
}

export async function cost(browser: Browser): Promise<void> {
  for (const isPaced of [false, true]) {
    const times = await timeEach(browser, isPaced);
    const row = (own: number[]) => {
      const more = own.map((time, round) => Math.round(time - times[0][round]));
      return {
        'µs an event': Math.round(rank(own, 50)),
        'more than no probe': rank(more, 50),
        quartiles: `${rank(more, 25)} to ${rank(more, 75)}`,
      };
    };
    console.log(isPaced ? 'Events 2 ms apart, over the network' : 'Events back to back');
    console.table(Object.fromEntries(CASES.map(([name], index) => [name, row(times[index])])));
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
  const chat = await openChat(browser, '', eventsOf('content').toSpliced(200, EVENTS - 200));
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
