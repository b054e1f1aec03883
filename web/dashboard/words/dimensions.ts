import { DIMENSION_NAMES } from '../generated/fields';
import { lowered } from './format';

const NAMED: Record<string, string> = {
  model: 'Model',
  release: 'Release',
  route: 'Route',
  prompt_size: 'Prompt size',
  cache: 'Cache',
  connection: 'Connection',
  turn: 'Turn number',
  hour: 'Local hour',
  backend: 'Backend',
  backend_release: 'Backend release',
  browser: 'Browser',
  os: 'System',
  device: 'Device',
  protocol: 'Protocol',
  first_token_kind: 'Kind of first token',
  outcome: 'Outcome',
  left_during: 'Left during',
  inferred: 'End inferred',
  slowest_tool: 'Slowest tool',
  tool_calls: 'Tool calls',
  requested_model: 'Model asked for',
  previous_model: 'Model of the turn before',
  error_kind: 'Kind of error',
  status: 'HTTP status',
  finish: 'Finish reason',
  transport: 'Transport',
  found_by: 'First token found by',
  buffered: 'Buffered',
  streamed: 'Streamed',
  hidden: 'Hidden tab',
  inflight: 'Server concurrency',
  continent: 'Continent',
  country: 'Country',
  subdivision: 'Region',
  city: 'City',
  network: 'Network',
  timezone: 'Time zone',
  geo_source: 'Source of location',
};

/** What each dimension is called on the page. A new one has its own name until it is given another. */
export const DIMENSIONS: Record<string, string> = {
  ...NAMED,
  ...Object.fromEntries(DIMENSION_NAMES.map((name) => [name, NAMED[name] ?? name])),
};

/** The few that most people want, which menus show first. */
export const COMMON_DIMENSIONS = ['model', 'release', 'route', 'backend', 'country', 'device', 'prompt_size'];

/** From the widest to the finest. */
export const PLACES = ['continent', 'country', 'subdivision', 'city', 'network'];

/** Those whose values have an order of their own. */
export const ORDERED = ['prompt_size', 'turn', 'hour', 'inflight', 'tool_calls'];

const PATH = ['city', 'subdivision', 'country'];
const CONTINENTS = new Map([
  ['AF', 'Africa'],
  ['AN', 'Antarctica'],
  ['AS', 'Asia'],
  ['EU', 'Europe'],
  ['NA', 'North America'],
  ['OC', 'Oceania'],
  ['SA', 'South America'],
]);
const OUTCOMES = new Map([
  ['ok', 'Completed'],
  ['error', 'Failed'],
  ['abandoned', 'Abandoned'],
  ['stopped', 'Stopped'],
]);
const FLAGS = ['hidden', 'buffered', 'streamed', 'inferred'];
const IDS: Record<string, string> = { id: 'Id', trace_id: 'Trace', page: 'Page' };
const regions = new Intl.DisplayNames(['en'], { type: 'region' });

export function dimensionName(dimension: string): string {
  const known = [DIMENSIONS, IDS].find((names) => Object.hasOwn(names, dimension));
  return known?.[dimension] ?? dimension.replace(/^tag\./, 'Tag ');
}

/** Such as `by prompt size`. */
export function byName(dimension: string): string {
  return `by ${lowered(dimensionName(dimension))}`;
}

export function valueName(dimension: string, value: string | null | undefined): string {
  if (!value) return 'Unknown';
  if (dimension === 'country' && /^[A-Z]{2}$/i.test(value)) return regions.of(value.toUpperCase()) ?? value;
  if (dimension === 'outcome') return OUTCOMES.get(value) ?? value;
  if (FLAGS.includes(dimension)) return value === 'true' ? 'Yes' : value === 'false' ? 'No' : value;
  if (dimension === 'continent') return CONTINENTS.get(value) ?? value;
  if (dimension === 'hour') return `${value.padStart(2, '0')}:00`;
  return dimension === 'prompt_size' ? `${value.replace('-', '–')} tokens` : value;
}

/** A group's value of a dimension and then, if it is a place, those of the places that it lies in. */
export type Key = Record<string, string | null>;

/** Such as `London, Ontario, Canada`. */
export function keyName(dimension: string, key: Key = {}): string {
  const isPlaced = dimension === 'network' || (key[dimension] && PATH.includes(dimension));
  const known = isPlaced ? PATH.slice(PATH.indexOf(dimension) + 1).filter((place) => key[place]) : [];
  return [...new Set([dimension, ...known].map((part) => valueName(part, key[part])))].join(', ');
}

/** Where a value of an ordered dimension stands. A band such as `4k-16k` stands at its start. */
export function position(value: string | null | undefined): number {
  return value ? Number.parseInt(value.replace('k', '000'), 10) : Number.POSITIVE_INFINITY;
}

/** What to ask a report for. A network is named with its country, as other places are by themselves. */
export function groupingOf(dimension: string): string {
  return dimension === 'network' ? 'network,country' : dimension;
}
