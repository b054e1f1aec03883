// What a release is asked. A change here reaches only the fixtures that are made after it.

import { DONE, ROLE, STOP, say, think, usage } from '../../support/replies';
import type { Format } from '../formats';
import type { Question, Request } from '../questions';
import { STORED_BEACON } from './fill';

export interface Known {
  from: string;
  to: string;
  /** The secret of a token that may only read `shop`. */
  reader: string;
  /** The `next` of the first page of `shop`'s samples. */
  cursor: string;
  /** `shop`'s columns that are numbers, and those that are dimensions. */
  metrics: string[];
  dimensions: string[];
}

const request = (line: string, body?: object, more: Partial<Question> = {}): Question =>
  ({ ...more, request: line, body: body && JSON.stringify(body) }) as Question;
const get = (path: string, more?: Partial<Question>): Question => request(`GET /v1/${path}`, undefined, more);

/** Words are split as a shell would, at spaces outside of single quotes. */
function ttft(line: string, more: Partial<Question> = {}): Question {
  const command = [...line.matchAll(/'([^']*)'|(\S+)/g)].map(([, quoted, plain]) => quoted ?? plain);
  const output = (line.match(/--format (\w+)/)?.[1] ?? 'text') as Format;
  return { command, output, ...more } as Question;
}

const RELEASES = 'a=release:2.4.0&b=release:2.5.0';

function summaries({ from, to, metrics, dimensions }: Known): Question[] {
  const ofShop = [
    // Between them, these read every column of the blocks.
    ...metrics.map((metric) => `report?by=none&metric=${metric}`),
    ...dimensions.map((dimension) => `report?by=${dimension}&percentiles=50&limit=6`),
    'report?by=model,tag.plan&format=csv',
    'report?by=none&where=page:page-a',
    'compare?a=release:1.9&b=release:1.10',
    'insights?',
    'slowest?metric=e2e_ms&where=model:large',
    'load?',
    'patience?',
  ];
  const ofTrial = [
    'report?',
    'report?by=model,cache&metric=answer_ms&where=device:desktop&where=country!=us,de&percentiles=p50,99.9',
    'report?by=browser&limit=2&offset=1&exact=true',
    'report?by=none&interval=1d&timezone=Asia/Kolkata',
    'report?by=connection&histogram=true&metric=tokens_per_s',
    'report?by=prompt_size&format=csv',
    'report?by=none&interval=12h&format=csv',
    'report?by=none&histogram=true&format=csv',
    `compare?${RELEASES}`,
    `compare?${RELEASES}&hold=model,prompt_size&metric=tokens_per_s`,
    'compare?a=connection:warm&b=connection:cold&percentiles=50',
    'compare?a=cache:prefix&b=cache:miss&metric=prefill_ms',
    'insights?',
    'load?',
    'load?metric=first_token_ms&where=cache:miss',
    'patience?',
    'slowest?where=country:de',
  ];
  return [...ofShop.map((one) => `shop/${one}`), ...ofTrial.map((one) => `trial/${one}`)].map((path) =>
    get(`sites/${path}&from=${from}&to=${to}`.replace('?&', '?')),
  );
}

function refusals({ reader }: Known): Question[] {
  const asReader = { headers: { authorization: `Bearer ${reader}` }, note: 'as a reader of shop' };
  return [
    get('sites', { headers: {}, note: 'without a token' }),
    ...['session', 'sites', 'sites/trial', 'tokens'].map((path) => get(path, asReader)),
    get('sites/nowhere'),
    get('sites/shop/report?metric=nothing'),
    get('sites/shop/report?misspelled=1'),
    request('DELETE /v1/sites/shop/samples'),
    request('POST /v1/sites', { name: 'shop' }),
    ttft('report --site shop --by nothing --format json'),
    ttft('report --site nowhere --format json'),
  ];
}

function commands({ from, to }: Known): Question[] {
  const [trial, shop] = ['trial', 'shop'].map((site) => `--site ${site} --from ${from} --to ${to}`);
  const inBothFormats = [
    'site list',
    'site show shop',
    'token list',
    'objective list --site shop',
    'alert list --site shop',
    'alert history --site shop',
    'alert destinations --site shop',
    `report ${trial} --by model --where device:mobile`,
    `compare ${trial} --a connection:warm --b connection:cold`,
    `insights ${trial}`,
    `check ${trial}`,
  ];
  const input = [ROLE, think('Hmm'), say('Hello'), STOP, usage(12, 2), DONE].join('');
  const lab = 'MODEL_URL --model small --format json';
  return [
    ...inBothFormats.flatMap((line) => [ttft(`${line} --format json`), ttft(`${line} --format csv`)]),
    ttft(`compare ${shop} --a model:small --b model:absent --format json`),
    ttft(`check ${trial} --target 'p50 ttft_ms < 60s' --format json`),
    ttft(`check ${shop} --min-count 1000 --format json`),
    ttft(`export ${shop} --where model:small --format json`, { output: 'jsonl' }),
    ttft('inspect - --format json', { input }),
    ttft(`doctor ${lab}`, { varies: 'url|checks|buffered|tokens_per_s|.*_ms' }),
    ttft(`sweep ${lab} --concurrency 2 --requests 2 --warmup 0`, { varies: 'url|warnings|tiers' }),
  ];
}

/** None of these changes anything, or depends on the time at which it is asked. */
export function reads(known: Known): Question[] {
  const stored = ['', '/objectives', '/drops', '/alerts', '/alerts/rules', '/alerts/destinations'];
  return [
    ...['/healthz', '/readyz'].map((path) => request(`GET ${path}`)),
    get('status', { varies: 'version|credits' }),
    ...['session', 'sites', 'tokens'].map((path) => get(path)),
    ...stored.map((path) => get(`sites/shop${path}`)),
    get('sites/shop/alerts?limit=1&offset=1'),
    get('sites/shop/samples?limit=3'),
    get(`sites/shop/samples?limit=3&after=${encodeURIComponent(known.cursor)}`),
    get('sites/trial/samples?format=csv&where=outcome!=ok'),
    get('sites/trial/samples?format=jsonl&where=outcome:error'),
    ...summaries(known),
    ...refusals(known),
    ...commands(known),
  ];
}

export function changes(): Question[] {
  const made = { varies: 'created_at|token|checked_at' };
  const turn = { id: 'c'.repeat(32), age_ms: 0, outcome: 'ok', ttft_ms: 400, tpot_ms: 20, e2e_ms: 900 };
  const turns = [
    { ...turn, timezone: 'Europe/Berlin', trace_id: 'dropped', tags: { a: 'b' } },
    { id: 'short' },
  ];
  const rule = {
    when: 'p95 ttft_ms > 2s',
    where: ['model:small'],
    by: 'country',
    window: '30m',
    min_count: 5,
  };
  return [
    { ...STORED_BEACON, note: 'a retry' },
    request('POST /v1/samples', { v: 1, site: 'discreet', samples: turns }, { varies: 'reason' }),
    get('sites/discreet/samples', { varies: 'time' }),
    request('GET /metrics'),
    get('sites/discreet/alerts/preview?when=errors>5%25&by=country', { varies: 'from|to|link' }),
    request('POST /v1/sites', { name: 'new', origins: ['https://new.example'], retention_days: 30 }, made),
    request('PATCH /v1/sites/new', { location_precision: 'none', dropped_fields: ['page'] }, made),
    request('PUT /v1/sites/new/objectives', {
      objectives: [{ metric: 'e2e_ms', at_most: 9000, where: ['os:linux'] }],
    }),
    request('PUT /v1/sites/new/alerts/rules/slow', { ...rule, notify: ['oncall'] }, made),
    request('DELETE /v1/sites/new/alerts/rules/slow'),
    request('POST /v1/sites/new/alerts/destinations/oncall/test'),
    request('POST /v1/tokens', { role: 'admin', site: 'new', name: 'deploys' }, made),
    request('DELETE /v1/tokens/3'),
    request('POST /v1/session'),
    request('DELETE /v1/session'),
    request('DELETE /v1/sites/shop/samples?where=model:small'),
    request('DELETE /v1/sites/new'),
    ttft('site add typed --origin https://typed.example --format json', made),
    ttft('site set typed --retention-days 10 --drop tags --format json', made),
    ttft("objective set 'answer_ms <= 2s' --site typed --format json"),
    ttft('objective remove ttft_ms --site typed --format json'),
    // An alias, which --help does not show.
    ttft("alert add slow 'p95 ttft_ms > 2s' --site typed --format json", made),
    ttft('alert preview silence --site typed --format json', { varies: 'from|to|link' }),
    ttft('alert test oncall --site typed'),
    ttft('alert remove slow --site typed'),
    ttft('token add --site typed --format json', made),
    ttft('token remove 4'),
    ttft('import - --site typed --format json', {
      input: 'id,time,outcome\nshort,never,ok\n',
      varies: 'reason',
    }),
    ttft('delete --site shop --where model:large --format json'),
    ttft('simulate --site more --samples 10 --days 1 --format json'),
    ttft('site remove typed'),
  ];
}

/** Each beacon is sent, and its sample read back. */
export function deliveries(beacons: Request[]): Question[] {
  return [
    request('POST /v1/sites', { name: 'live' }, { varies: 'created_at', note: 'for the beacons' }),
    ...beacons.flatMap((beacon, at) => [
      { ...beacon, note: `turn ${at + 1}` },
      get(`sites/live/samples?where=turn:${at + 1}`, { varies: 'time' }),
    ]),
  ];
}
