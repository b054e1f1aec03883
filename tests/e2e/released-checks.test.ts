// The checks of the two promises can fail: each is shown a release's own files with one thing changed.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type Correction, unexplained } from '../promises/corrections';
import { describe, differences } from '../promises/differences';
import { Fixture } from '../promises/fixture';
import { type Commands, commandBreaks, readHelp } from '../promises/flags';
import { type Format, type Json, read } from '../promises/formats';
import { apiBreaks, type Document } from '../promises/openapi';
import { type Declarations, packageBreaks } from '../promises/package-types';

const fixture = new Fixture('0.1.0');

/** A copy with the value at each path replaced, or removed if it is undefined. Keys are split at `|`. */
function planted<Whole>(whole: Whole, changes: Record<string, unknown>): Whole {
  const copy = structuredClone(whole);
  for (const [path, value] of Object.entries(changes)) {
    const keys = path.split('|');
    const last = `${keys.pop()}`;
    const parent = keys.reduce((outer, key) => outer[key] as typeof outer, copy as Record<string, unknown>);
    if (value === undefined) assert.ok(last in parent && delete parent[last], path);
    else parent[last] = value;
  }
  return copy;
}

test('an answer may gain fields, and nothing else', () => {
  const released: Json = { groups: [{ key: null, p50: 412.5 }], exact: true, made: { at: 'then' } };
  const found = (changes: Record<string, unknown>): string[] =>
    differences(released, planted(released, changes), /^made$/).map(describe);

  assert.deepEqual(found({ added: 1, 'groups|0|p50': 412.500001, 'made|at': 'now' }), []);
  assert.deepEqual(found({ 'groups|0|p50': 412.6 }), ['groups.0.p50 is 412.6, and was 412.5']);
  assert.deepEqual(found({ 'groups|0|p50': '412.5' }), ['groups.0.p50 is "string", and was "number"']);
  assert.deepEqual(found({ 'groups|0|key': undefined }), ['groups.0.key is gone']);
  assert.deepEqual(found({ 'groups|1': {} }), ['groups is "2 items", and was "1 items"']);
  assert.deepEqual(found({ exact: null }), ['exact is null, and was true']);
  assert.deepEqual(found({ 'made|at': undefined }), ['made.at is gone']);
});

test('CSV may gain columns at the end, and metrics may gain series and labels', () => {
  const paths = (format: Format, released: string, today: string): string[] =>
    differences(read(format, released), read(format, today)).map(({ path }) => path);

  const csv = 'a,b\n1.10,"x,""y"""\n';
  assert.deepEqual((read('csv', csv) as Json[])[1], { '1:a': '1.10', '2:b': 'x,"y"' });
  assert.deepEqual(paths('csv', csv, 'a,b,c\n1.10,"x,""y""",3\n'), []);
  assert.deepEqual(paths('csv', csv, 'a,c,b\n1.10,3,"x,""y"""\n'), ['0.2:b', '1.2:b']);
  assert.deepEqual(paths('csv', csv, csv.replace('1.10', '1.1')), ['1.1:a']);

  const metrics = '# TYPE wait histogram\nwait_bucket{site="a",le="1"} 2\n';
  assert.deepEqual(paths('prometheus', metrics, `${metrics.replace('{', '{os="b",')}up 1\n`), []);
  assert.deepEqual(paths('prometheus', metrics, metrics.replace('site', 'app')), ['series.wait_bucket.site']);
  assert.deepEqual(paths('prometheus', metrics, metrics.replace('"1"', '"2"')), [
    'series.wait_bucket.le="1"',
  ]);
  assert.deepEqual(paths('prometheus', metrics, metrics.replace('histogram', 'gauge')), ['types.wait']);
});

test('a correction excuses only changed values at its paths, and must excuse one', () => {
  const correction: Correction = { release: '0.1.0', question: 'GET /', paths: /^verdict$/, reason: 'wrong' };
  const left = (today: Json): string[] =>
    unexplained(differences({ verdict: 'slower', n: 1 }, today), [correction]);
  const idle = 'the correction of /^verdict$/ changes nothing';

  assert.deepEqual(left({ verdict: 'higher', n: 1 }), []);
  assert.deepEqual(left({ verdict: 'higher', n: 2 }), ['n is 2, and was 1']);
  assert.deepEqual(left({ verdict: 'slower', n: 1 }), [idle]);
  assert.deepEqual(left({ n: 1 }), ['verdict is gone', idle]);
});

const released = fixture.json<Document>('openapi.json.gz');
const [SCHEMA, ALERTS] = ['components|schemas', 'paths|/v1/sites/{site}/alerts|get'];
const ref = (name: string): object => ({ $ref: `#/components/schemas/${name}` });

test('a break of the API is found', () => {
  const cases: [string, unknown, string][] = [
    ['paths|/v1/status', undefined, 'GET /v1/status is gone'],
    ['paths|/v1/tokens|post', undefined, 'POST /v1/tokens is gone'],
    ['paths|/v1/samples|post|security', undefined, 'a token is now required'],
    ['paths|/v1/tokens|post|responses|201', undefined, 'answer 201 is gone'],
    [
      'paths|/v1/sites/{site}/import|post|requestBody|content|text/csv',
      undefined,
      'body as text/csv is gone',
    ],
    [`${ALERTS}|parameters|1|name`, 'count', 'parameter limit is gone'],
    [`${ALERTS}|parameters|1|required`, true, 'parameter limit is now required'],
    [`${ALERTS}|parameters|1|schema`, { type: 'boolean' }, 'parameter limit is boolean'],
    [`${SCHEMA}|Drops`, undefined, 'the schema Drops is gone'],
    [`${SCHEMA}|Notice|properties|attempts`, undefined, 'alerts[].notices[].attempts is gone'],
    [`${SCHEMA}|Notice|properties|attempts|type`, 'number', 'attempts is number, and was integer'],
    [`${SCHEMA}|Notice|properties|attempts|type`, ['integer', 'null'], 'attempts is integer or null'],
    [`${SCHEMA}|Notice|required`, ['event', 'destination', 'state'], 'attempts is no longer required'],
    [`${SCHEMA}|Difference|properties|low`, undefined, 'percentiles.*.low is gone'],
    [`${SCHEMA}|Grant|properties|site`, undefined, 'tokens[].site is gone'],
    [`${SCHEMA}|Reason|enum`, ['recovered'], 'reason has lost the value rule_removed'],
    [`${SCHEMA}|NewToken|required`, ['role', 'site'], 'body.site is now required'],
    [`${SCHEMA}|NewToken|properties|name`, undefined, 'body.name is gone'],
    [`${SCHEMA}|NewToken|properties|name|type`, 'string', 'body.name is string, and was string or null'],
  ];
  for (const [path, value, expected] of cases) {
    const breaks = apiBreaks(released, planted(released, { [path]: value }));
    assert.ok(
      breaks.some((line) => line.includes(expected)),
      `${expected}: ${breaks}`,
    );
  }
});

test('a larger or more precise API is no break', () => {
  const { Grant, Token } = released.components.schemas;
  const own = Token.allOf?.[1];
  const today = planted(released, {
    'paths|/v1/new': { get: { responses: {} } },
    [`${SCHEMA}|Word`]: { type: 'string', enum: ['a', 'b'] },
    [`${SCHEMA}|Sample`]: { type: 'object', required: ['id'], properties: { id: { type: 'string' } } },
    [`${SCHEMA}|Comparison|properties|verdict`]: ref('Word'),
    [`${SCHEMA}|Comparison|properties|explained_by`]: { oneOf: [{ type: 'null' }, ref('Word')] },
    [`${SCHEMA}|Comparison|properties|rates`]: { type: 'object', properties: { errors: ref('Difference') } },
    [`${SCHEMA}|SamplePage|properties|samples|items`]: ref('Sample'),
    [`${SCHEMA}|Beacon|properties|samples|items`]: ref('Sample'),
    [`${SCHEMA}|NewToken|properties|name`]: { oneOf: [{ type: 'null' }, ref('Word')] },
    [`${SCHEMA}|NewToken|required`]: [],
    [`${SCHEMA}|Role|enum`]: ['read', 'admin', 'owner'],
    [`${SCHEMA}|Token`]: {
      type: 'object',
      properties: { ...Grant.properties, ...own?.properties },
      required: [Grant.required, own?.required, 'site'].flat(),
    },
  });
  assert.deepEqual(apiBreaks(released, today), []);
});

test('help is read in its short and its long layout', () => {
  const help = `Usage: ttft do [OPTIONS] --site <SITE> <FILE>

Arguments:
  <FILE>  The file

Options:
  -H, --header <HEADER>  A header [default: the usual one] [env: TTFT_HEADER]
      --all              Everything [env:
                         TTFT_ALL]
      --format <FORMAT>
          How to print

          [env: TTFT_FORMAT]
          [default: table]
          [possible values: table, json]
`;
  assert.deepEqual(JSON.parse(JSON.stringify(readHelp(help))), {
    needs: ['--site', 'argument 1'],
    takes: {
      'argument 1': { takesValue: true },
      '--header': { takesValue: true, short: '-H', variable: 'TTFT_HEADER' },
      '--all': { takesValue: false, variable: 'TTFT_ALL' },
      '--format': {
        takesValue: true,
        variable: 'TTFT_FORMAT',
        default: 'table',
        values: { table: true, json: true },
      },
    },
  });
});

test('a break of the command line is found', () => {
  const commands = fixture.json<Commands>('commands.json.gz');
  const cases: [string, unknown, string[]][] = [
    ['ttft report|takes|--new', { takesValue: true }, []],
    ['ttft delete|needs', [], []],
    ['ttft site add', undefined, ['ttft site add is gone']],
    ['ttft report|takes|--by', undefined, ['ttft report: --by is gone']],
    ['ttft report|takes|--by|default', 'os', ['ttft report: --by.default is "os", and was "country"']],
    ['ttft report|takes|--format|values|csv', undefined, ['ttft report: --format.values.csv is gone']],
    ['ttft report|needs', ['--site'], ['ttft report: --site is now required']],
    ['ttft serve|takes|--listen|variable', undefined, ['ttft serve: --listen.variable is gone']],
    ['ttft doctor|takes|--header|short', undefined, ['ttft doctor: --header.short is gone']],
  ];
  for (const [path, value, expected] of cases) {
    assert.deepEqual(commandBreaks(commands, planted(commands, { [path]: value })), expected);
  }
});

test('a break of the npm package is found', () => {
  const declared = fixture.json<Declarations>('package-types.json');
  const breaks = (file: string, old: string, now: string): string =>
    packageBreaks(declared, { ...declared, [file]: declared[file].replace(old, now) });

  assert.equal(breaks('types', 'target?: string;', 'target?: string; added?: boolean;'), '');
  assert.match(breaks('types', 'target?: string;', ''), /keyof Options|"target"/);
  assert.match(breaks('types', 'target?: string;', 'target: string;'), /init/);
  assert.match(breaks('index', 'function stop', 'function halt'), /'stop' is missing/);
  assert.match(breaks('server', 'export type ServerPhase', 'export {}; type ServerPhase'), /ServerPhase/);
});
