// What someone has typed and not saved. It lasts as long as the tab, through other pages and reloads.

import { Shared, useShared } from './shared';

export type Values = Record<string, string | string[]>;

/** For each field that was edited: what it is now, what was saved when the editing began, and what this tab has saved since. */
type Edits = Record<string, { mine: Values[string]; began: Values[string]; sent?: Values[string] }>;

const STORED_AS = `ttft drafts ${new URL('.', location.href).pathname}`;
const kept = new Shared<Record<string, unknown>>({});

// A browser may refuse storage. Drafts then last until the page is closed.
try {
  kept.set(JSON.parse(sessionStorage.getItem(STORED_AS) ?? '{}'));
  kept.watch(() => sessionStorage.setItem(STORED_AS, JSON.stringify(kept.value)));
} catch {}

export function forgetDrafts(): void {
  kept.set({});
}

/** `latest` is for after a wait, when the value of the render may be old. */
type Kept<T> = [value: T | undefined, keep: (value: T | undefined) => void, latest: () => T | undefined];

export function useKept<T>(key: string): Kept<T> {
  useShared(kept);
  const latest = () => kept.value[key] as T | undefined;
  return [latest(), (value) => kept.set({ ...kept.value, [key]: value }), latest];
}

function same(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** Edits on top of what is saved. A field that was not edited follows other people's changes. */
export class Draft<V extends Values = Values> {
  constructor(
    readonly saved: V,
    private readonly edits: Edits,
    private readonly keep: (edits: Edits | undefined) => void,
    private readonly latest: () => Edits | undefined,
  ) {}

  get values(): V {
    const mine = Object.entries(this.edits).map(([name, edit]) => [name, edit.mine]);
    return { ...this.saved, ...Object.fromEntries(mine) };
  }

  get edited(): string[] {
    return Object.keys(this.edits).filter((name) => !same(this.edits[name]?.mine, this.saved[name]));
  }

  /** The edited fields that someone else has changed too. */
  get conflicts(): string[] {
    return this.edited.filter((name) => {
      const { began, sent } = this.edits[name] ?? {};
      return ![began, sent].some((known) => same(known, this.saved[name]));
    });
  }

  /** The same edits, on what has just been read. */
  on(saved: V): Draft<V> {
    return new Draft(saved, this.edits, this.keep, this.latest);
  }

  set(name: string, mine: Values[string]): void {
    const earlier = this.edited.includes(name) ? this.edits[name] : undefined;
    if (same(mine, this.saved[name])) this.revert(name);
    else this.keep({ ...this.edits, [name]: { began: this.saved[name] ?? '', ...earlier, mine } });
  }

  /** Lets the edit replace the other person's change. */
  insist(name: string): void {
    this.keep({ ...this.edits, [name]: { mine: this.values[name] ?? '', began: this.saved[name] ?? '' } });
  }

  revert(name: string): void {
    const { [name]: _, ...others } = this.edits;
    this.keep(others);
  }

  /** Ends a save. What was typed while it was under way stays; true if there is nothing such. */
  discardSent(): boolean {
    const later = Object.entries(this.latest() ?? {})
      .map(([name, edit]) => [name, { ...edit, sent: this.edits[name]?.mine }] as const)
      .filter(([, { mine, sent }]) => !same(mine, sent));
    this.keep(Object.fromEntries(later));
    return later.length === 0;
  }

  discard(): void {
    this.keep(undefined);
  }
}

export function useDraft<V extends Values>(key: string, saved: V): Draft<V> {
  const [edits = {}, keep, latest] = useKept<Edits>(key);
  return new Draft(saved, edits, keep, latest);
}
