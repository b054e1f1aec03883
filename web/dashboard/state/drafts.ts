// What someone has typed and not saved. It lasts as long as the tab, through other pages and reloads.

import { Shared, useShared } from './shared';

export type Values = Record<string, string | string[]>;

/** For each field that was edited: what it is now, and what was saved when the editing began. */
type Edits = Record<string, { mine: Values[string]; began: Values[string] }>;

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

export function useKept<T>(key: string): [T | undefined, (value: T | undefined) => void] {
  return [useShared(kept)[key] as T | undefined, (value) => kept.set({ ...kept.value, [key]: value })];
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
    return this.edited.filter((name) => !same(this.edits[name]?.began, this.saved[name]));
  }

  /** The same edits, on what has just been read. */
  on(saved: V): Draft<V> {
    return new Draft(saved, this.edits, this.keep);
  }

  set(name: string, mine: Values[string]): void {
    const began = (this.edited.includes(name) ? this.edits[name]?.began : this.saved[name]) ?? '';
    if (same(mine, this.saved[name])) this.revert(name);
    else this.keep({ ...this.edits, [name]: { mine, began } });
  }

  /** Lets the edit replace the other person's change. */
  insist(name: string): void {
    this.keep({ ...this.edits, [name]: { mine: this.values[name] ?? '', began: this.saved[name] ?? '' } });
  }

  revert(name: string): void {
    const { [name]: _, ...others } = this.edits;
    this.keep(others);
  }

  discard(): void {
    this.keep(undefined);
  }
}

export function useDraft<V extends Values>(key: string, saved: V): Draft<V> {
  const [edits = {}, keep] = useKept<Edits>(key);
  return new Draft(saved, edits, keep);
}
