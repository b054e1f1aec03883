// What the harness needs to know of a UI. Each folder in apps/ has a ui.ts that exports one.

import type { Locator, Page } from 'playwright-core';
import type { Lifetime } from '../support/lifetime';

/** The snippet, and its parts for UIs that take no HTML. */
export interface Tag {
  snippet: string;
  stub: string;
  src: string;
  site: string;
}

export interface Setting {
  lifetime: Lifetime;
  port: number;
  model: { url: string; name: string };
  tag: Tag;
}

type Find = (page: Page) => Locator;

export interface Ui {
  version: string;
  /** Returns once the app listens on `setting.port`. */
  start(setting: Setting): Promise<void>;
  /** Clears away whatever greets a new user. */
  prepare?(page: Page): Promise<void>;
  field: Find;
  suggestion?: Find;
  /** May first open a menu. */
  regenerate?(page: Page): Locator | Promise<Locator>;
  stop?: Find;
  /** Its field stays disabled after a failed turn, so that turn must come last. */
  locksOnFailure?: boolean;
}

export function parseTag(snippet: string): Tag {
  const part = (pattern: RegExp): string => {
    const found = snippet.match(pattern)?.[1];
    if (!found) throw new Error(`The snippet has nothing like ${pattern}. Use what "ttft site add" prints.`);
    return found;
  };
  return {
    snippet,
    stub: part(/<script>(.*?)<\/script>/s),
    src: part(/ src="([^"]+)"/),
    site: part(/ data-site="([^"]+)"/),
  };
}
