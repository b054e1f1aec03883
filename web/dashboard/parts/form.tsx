import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useEffect, useId, useRef } from 'preact/hooks';
import { ApiError } from '../data/api';
import { changeProblem } from '../data/problems';
import { refresh } from '../data/use-live';
import type { Draft } from '../state/drafts';
import { useAttempt, type Work } from './action';
import { Failure } from './card';

/** What to change in one field. */
export class Mistake extends Error {
  constructor(
    readonly field: string,
    advice: string,
  ) {
    super(advice);
  }
}

/** Stops a save that would undo someone else's change. `draft` must be on what has just been read. */
export async function refuseConflicts(draft: Draft): Promise<void> {
  if (draft.conflicts.length === 0) return;
  await refresh();
  throw new Error('Not saved: someone else has changed this too. Choose which to keep.');
}

interface Shown {
  draft: Draft;
  mistake?: Mistake;
}

const CurrentForm = createContext<Shown | undefined>(undefined);

interface Props {
  draft: Draft;
  action: string;
  onSubmit: Work;
  /** Which field a refusal of the collector is about, by its words. */
  blame?: Record<string, RegExp>;
  isDangerous?: boolean;
  /** Further buttons. */
  beside?: ComponentChildren;
  children?: ComponentChildren;
}

export function Form({ draft, action, onSubmit, blame = {}, isDangerous, beside, children }: Props): VNode {
  const { isBusy, said, error, start, forget } = useAttempt();
  const form = useRef<HTMLFormElement>(null);
  const isRefusal = error instanceof ApiError && !error.isOutage;
  const [blamed] = Object.entries(blame).find(([, words]) => isRefusal && words.test(error.message)) ?? [];
  const mistake =
    error instanceof Mistake
      ? error
      : error && blamed
        ? new Mistake(blamed, changeProblem(error))
        : undefined;
  useEffect(() => form.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus(), [error]);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void start(onSubmit);
  }
  return (
    <form class="fields" ref={form} onSubmit={submit} onInput={forget} noValidate>
      <CurrentForm.Provider value={{ draft, mistake }}>{children}</CurrentForm.Provider>
      <div class="row buttons">
        <button type="submit" class={isDangerous ? 'danger' : undefined} aria-disabled={isBusy}>
          {action}
        </button>
        {beside}
        <output class="note">{isBusy ? 'Working…' : said}</output>
      </div>
      {error && !mistake && <Failure message={changeProblem(error)} />}
    </form>
  );
}

interface FieldProps {
  name: string;
  label: string;
  hint?: string;
}

/** What ties a control to its label, its hint and its mistake. */
interface Wiring {
  id: string;
  'aria-invalid': boolean;
  'aria-describedby': string;
}

interface AroundProps extends FieldProps {
  /** Says a value in words. */
  say?: (value: string) => string;
  isWide?: boolean;
  children: (wiring: Wiring, draft: Draft) => ComponentChildren;
}

/** A label, a hint, and whatever is wrong, around any control. */
export function Around({ name, label, hint, say = String, isWide, children }: AroundProps): VNode {
  const { draft, mistake } = useContext(CurrentForm) as Shown;
  const id = useId();
  const advice = mistake?.field === name ? mistake.message : undefined;
  const theirs = [draft.saved[name] ?? []].flat().map(say).join(', ');
  return (
    <div class={isWide ? 'field wide' : 'field'}>
      <label for={id}>{label}</label>
      {children({ id, 'aria-invalid': !!advice, 'aria-describedby': `${id}-about` }, draft)}
      <div id={`${id}-about`}>
        {advice ? <Failure message={advice} /> : hint && <p class="note">{hint}</p>}
      </div>
      {draft.conflicts.includes(name) && (
        <div class="notice" role="status">
          <p>Someone else has since {theirs ? `changed this to “${theirs}”` : 'cleared this'}.</p>
          <div class="row">
            <button type="button" onClick={() => draft.revert(name)}>
              Use theirs
            </button>
            <button type="button" onClick={() => draft.insist(name)}>
              Keep mine
            </button>
          </div>
        </div>
      )}
    </div>
  );
}

export function Field({
  example,
  lines,
  ...props
}: FieldProps & { example?: string; lines?: number }): VNode {
  return (
    <Around {...props}>
      {(wiring, draft) => {
        const control = {
          ...wiring,
          value: String(draft.values[props.name]),
          placeholder: example,
          autocomplete: 'off',
          spellcheck: false,
          onInput: (event: Event) => draft.set(props.name, (event.target as HTMLInputElement).value),
        };
        return lines ? <textarea {...control} rows={lines} /> : <input {...control} />;
      }}
    </Around>
  );
}

interface SelectProps extends Partial<Wiring> {
  'aria-label'?: string;
  names: Record<string, string>;
  value: string;
  onPick: (value: string) => void;
}

/** `value` is added if it is not among them, so that it never shows another than the one in use. */
export function Select({ names, value, onPick, ...wiring }: SelectProps): VNode {
  const all = Object.hasOwn(names, value) ? names : { ...names, [value]: value };
  return (
    <select {...wiring} value={value} onChange={(event) => onPick(event.currentTarget.value)}>
      {Object.entries(all).map(([id, name]) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function Choice({ names, ...props }: FieldProps & { names: Record<string, string> }): VNode {
  return (
    <Around {...props} say={(value) => names[value] ?? value}>
      {(wiring, draft) => (
        <Select
          {...wiring}
          names={names}
          value={String(draft.values[props.name])}
          onPick={(value) => draft.set(props.name, value)}
        />
      )}
    </Around>
  );
}
