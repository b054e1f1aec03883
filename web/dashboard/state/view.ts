import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Session, SiteWithSnippet as Site } from '../generated/api';
import { isDuration, isWait } from '../words/metrics';
import { type Changes, changed } from './address';
import { Period } from './period';
import { isAdmin } from './rights';

const PERIOD = ['since', 'from', 'to'];
const USUAL_PERIOD = '24h';
/** A simulation ends when it is made, and its story takes some days. */
const SIMULATED_PERIOD = '7d';

/** Parameters that were chosen for others, and would mislead once any of those has changed. */
const CHOSEN_FOR: [string[], string[]][] = [
  [
    ['a_from', 'a_to', 'b_from', 'b_to', 'share'],
    [...PERIOD, 'a', 'b'],
  ],
  [['at_from', 'at_to'], PERIOD],
  [['after'], [...PERIOD, 'where', 'metric', 'order', 'ending']],
];

/** The URL's view of one site, with its defaults filled in. */
export class View {
  readonly query: URLSearchParams;
  readonly period: Period;

  constructor(
    readonly site: Site,
    query: URLSearchParams,
    readonly session: Session,
  ) {
    const usual = site.simulated ? SIMULATED_PERIOD : USUAL_PERIOD;
    const since = query.has('from') ? null : (query.get('since') ?? usual);
    this.query = changed(query, { site: site.name, since });
    this.period = new Period(since, query.get('from'), query.get('to'));
  }

  get isAdmin(): boolean {
    return isAdmin(this.session, this.site.name);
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

  /** The API path of one of the site's routes. */
  route(route: string): string {
    return `sites/${this.site.name}/${route}`;
  }

  /** The same, for this period and these filters. */
  path(route: string, changes: Changes = {}): string {
    const selection = [...this.query].filter(([name]) => name === 'where' || PERIOD.includes(name));
    return `${this.route(route)}?${changed(new URLSearchParams(selection), changes)}`;
  }

  report(changes: Changes): string {
    return this.path('report', { metric: this.metric, ...changes });
  }

  href(changes: Changes): string {
    const outdated = CHOSEN_FOR.filter(([, causes]) => causes.some((name) => name in changes));
    const dropped = Object.fromEntries(outdated.flatMap(([names]) => names.map((name) => [name, null])));
    return `?${changed(this.query, { ...dropped, ...changes })}`;
  }

  /** Another page, with only what all pages share. */
  page(name: string, changes: Changes = {}): string {
    const shared = [...this.query].filter(([key]) => ['site', 'metric', 'where', ...PERIOD].includes(key));
    return `?${changed(new URLSearchParams(shared), { view: name, ...changes })}`;
  }
}

export const CurrentView = createContext<View | undefined>(undefined);

export function useView(): View {
  return useContext(CurrentView) as View;
}
