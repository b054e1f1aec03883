import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { Key } from './dimensions';
import type { SiteWithSnippet as Site } from './generated/api';
import { isDuration, isWait } from './metrics';

/** Parameters to set. A list repeats its name, and null takes it out. */
export type Changes = Record<string, string | string[] | null>;

const PERIOD = ['since', 'from', 'to'];
const USUAL_PERIOD = '24h';
/** A simulation ends when it is made, and its story takes some days. */
const SIMULATED_PERIOD = '7d';
const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const UNIT_MS: Record<string, number> = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };

/** As the collector reads it: a time without a zone is in UTC. */
function readTime(time: string): number {
  return Date.parse(/T[\d:.]+$/.test(time) ? `${time}Z` : time);
}

export function changed(query: URLSearchParams, changes: Changes): URLSearchParams {
  const result = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) {
    result.delete(name);
    for (const one of [value ?? []].flat()) result.append(name, one);
  }
  return result;
}

export function go(href: string): void {
  history.pushState(null, '', href);
  dispatchEvent(new PopStateEvent('popstate'));
}

/** The whole view lives in the URL, so that it can be shared and the back button works. */
export function useQuery(): URLSearchParams {
  const [search, setSearch] = useState(location.search);
  useEffect(() => {
    const follow = (): void => setSearch(location.search);
    addEventListener('popstate', follow);
    return () => removeEventListener('popstate', follow);
  }, []);
  return new URLSearchParams(search);
}

/** The URL's view of one site, with its defaults filled in. */
export class View {
  readonly query: URLSearchParams;

  constructor(
    readonly site: Site,
    query: URLSearchParams,
    readonly isAdmin: boolean,
  ) {
    const since = query.get('since') ?? (site.simulated ? SIMULATED_PERIOD : USUAL_PERIOD);
    this.query = changed(query, { site: site.name, since: query.has('from') ? null : since });
  }

  get metric(): string {
    return this.query.get('metric') ?? this.site.headline_metric;
  }

  /** For the views that make sense only of a duration. */
  get duration(): string {
    return isDuration(this.metric) ? this.metric : 'ttft_ms';
  }

  /** For the views about a wait: the chosen metric, or else the site's headline. */
  get wait(): string {
    return [this.metric, this.site.headline_metric].find(isWait) ?? 'ttft_ms';
  }

  get filters(): string[] {
    return this.query.getAll('where');
  }

  /** The period's length, or a day if only the collector can read its spelling. */
  get lengthMs(): number {
    const [from, to, since] = ['from', 'to', 'since'].map((name) => this.query.get(name));
    const [, amount, unit = ''] = since?.match(/^(\d+)([mhdw])$/) ?? [];
    const length = from
      ? (to ? readTime(to) : Date.now()) - readTime(from)
      : Number(amount) * (UNIT_MS[unit] ?? 0);
    return length > 0 ? length : DAY_MS;
  }

  /**
   * The period before. For one with a start, that is the same hours of earlier days, and only as many as
   * have passed. Without `from`, `since` counts back from `to`.
   */
  get periodBefore(): { from: string | null; to: string } {
    const [from, to, since] = ['from', 'to', 'since'].map((name) => this.query.get(name));
    if (!from) return { from: null, to: to ? String(readTime(to) - this.lengthMs) : (since ?? '') };
    // A day on which the clocks go back is an hour longer.
    const days = Math.max(1, Math.ceil((this.lengthMs - HOUR_MS) / DAY_MS));
    const earlier = (time: number): number => new Date(time).setDate(new Date(time).getDate() - days);
    // Whole minutes, so that a period that ends now does not give a new path at every render.
    const now = Math.ceil(Date.now() / MINUTE_MS) * MINUTE_MS;
    const end = earlier(Math.min(now, to ? readTime(to) : now));
    return { from: String(earlier(readTime(from))), to: String(Math.min(end, readTime(from))) };
  }

  /** The API path of one of the site's routes, for this period and these filters. */
  path(route: string, changes: Changes = {}): string {
    const selection = [...this.query].filter(([name]) => name === 'where' || PERIOD.includes(name));
    return `sites/${this.site.name}/${route}?${changed(new URLSearchParams(selection), changes)}`;
  }

  report(changes: Changes): string {
    return this.path('report', { metric: this.metric, ...changes });
  }

  href(changes: Changes): string {
    return `/?${changed(this.query, changes)}`;
  }

  /** Another page, with only what all pages share. */
  page(name: string, changes: Changes = {}): string {
    const shared = [...this.query].filter(([key]) => ['site', 'metric', 'where', ...PERIOD].includes(key));
    return `/?${changed(new URLSearchParams(shared), { view: name, ...changes })}`;
  }

  /** The filters with those of a group, which take the place of any on the same dimensions. */
  narrowed(key: Key): string[] {
    return withGroup(this.filters, key);
  }
}

export function withGroup(filters: string[], key: Key): string[] {
  // Turns without a city are one group, wherever they are.
  const parts = Object.values(key)[0] === null ? Object.entries(key).slice(0, 1) : Object.entries(key);
  const others = filters.filter((filter) => !parts.some(([dimension]) => filter.startsWith(`${dimension}:`)));
  return [...others, ...parts.map(([dimension, value]) => filterFor(dimension, value))];
}

function filterFor(dimension: string, value: string | null): string {
  return `${dimension}:${(value ?? '').replace(/[\\,]/g, '\\$&')}`;
}

export const CurrentView = createContext<View | undefined>(undefined);

export function useView(): View {
  return useContext(CurrentView) as View;
}
