import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { Site } from './types';

/** Parameters to set. A list repeats its name, and null takes it out. */
export type Changes = Record<string, string | string[] | null>;

const PERIOD = ['since', 'from', 'to'];
const USUAL_PERIOD = '24h';
/** A simulation ends when it is made, and its story takes some days. */
const SIMULATED_PERIOD = '7d';
const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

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
    return this.metric.endsWith('_ms') ? this.metric : 'ttft_ms';
  }

  get filters(): string[] {
    return this.query.getAll('where');
  }

  /** The period's length, or a day if only the collector can read its spelling. */
  get lengthMs(): number {
    const [from, to, since] = ['from', 'to', 'since'].map((name) => this.query.get(name));
    const [, amount, unit = ''] = since?.match(/^(\d+)([mhdw])$/) ?? [];
    const length = from
      ? (to ? Date.parse(to) : Date.now()) - Date.parse(from)
      : Number(amount) * (UNIT_MS[unit] ?? 0);
    return length > 0 ? length : 86_400_000;
  }

  /** The parameters of the period of equal length just before. */
  get periodBefore(): Changes {
    const [from, to, since] = ['from', 'to', 'since'].map((name) => this.query.get(name));
    if (since && !to) return { to: since };
    const minutes = `${Math.round(this.lengthMs / 60_000)}m`;
    return { from: null, since: minutes, to: from ?? String(Date.parse(to ?? '') - this.lengthMs) };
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

  /** The filters with one more, which takes the place of any on the same dimension. */
  narrowed(dimension: string, value: string | null): string[] {
    const others = this.filters.filter((filter) => !filter.startsWith(`${dimension}:`));
    return [...others, filterFor(dimension, value)];
  }
}

export function filterFor(dimension: string, value: string | null): string {
  return `${dimension}:${(value ?? '').replace(/[\\,]/g, '\\$&')}`;
}

export const CurrentView = createContext<View | undefined>(undefined);

export function useView(): View {
  return useContext(CurrentView) as View;
}
