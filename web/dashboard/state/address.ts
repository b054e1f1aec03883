// The whole view lives in the URL, so that it can be shared and the back button works.
// Every address is relative, since a proxy may serve the dashboard under a path of its own.

import { Shared, useShared } from './shared';

/** Parameters to set. A list repeats its name, and null takes it out. */
export type Changes = Record<string, string | string[] | null>;

const search = new Shared(location.search);
addEventListener('popstate', () => search.set(location.search));

export function useAddress(): URLSearchParams {
  return new URLSearchParams(useShared(search));
}

export function go(href: string): void {
  const placeOf = (query: string): string =>
    ['site', 'view', 'turn'].map((name) => new URLSearchParams(query).get(name)).join();
  history.pushState(null, '', href);
  if (placeOf(location.search) !== placeOf(search.value)) scrollTo(0, 0);
  search.set(location.search);
}

export function changed(query: URLSearchParams, changes: Changes): URLSearchParams {
  const result = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) {
    result.delete(name);
    for (const one of [value ?? []].flat()) result.append(name, one);
  }
  return result;
}

/** The API gives links as paths from the collector's root. */
export function hrefOfLink(link: string): string {
  return `.${link}`;
}
