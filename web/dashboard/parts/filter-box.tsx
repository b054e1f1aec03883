import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { type ApiError, call } from '../data/api';
import { ALL_TIME } from '../state/period';
import { useView } from '../state/view';
import { type Filter, fieldName, filterName, readFilter, spellFilter, withFilter } from '../words/filters';
import { counted } from '../words/format';
import { isDuration, METRIC_NAMES } from '../words/metrics';
import { Failure } from './card';
import { Combobox, type Option } from './combobox';
import { type Suggestion, startOf, useSuggestions } from './filter-suggestions';

interface Props {
  id?: string;
  label: string;
  placeholder: string;
  filters: string[];
  onChange: (filters: string[]) => void;
  /** Other filters, of the turns that these choose among. */
  within?: string[];
}

function adviceFor({ field, sign }: Filter): string {
  const name = fieldName(field);
  if (METRIC_NAMES.includes(field))
    return `${name} takes one number, such as ${isDuration(field) ? '800 ms or 2 s' : '20'}.`;
  return /[<>]/.test(sign)
    ? `Pick a value of ${name} from the list.`
    : `${name} has no such value. Pick one from the list.`;
}

/** Filters as chips, and one field that finds dimensions, tags and their values. */
export function FilterBox({ id: fieldId, label, placeholder, filters, onChange, within = [] }: Props): VNode {
  const view = useView();
  const box = useRef<HTMLDivElement>(null);
  const [text, setText] = useState('');
  const [isOpen, setOpen] = useState(false);
  const [problem, setProblem] = useState<string>();
  const suggestions = useSuggestions(text, isOpen, [...within, ...filters]);

  function type(typed: string): void {
    setText(typed);
    setProblem(undefined);
  }

  /** Only the collector knows all the spellings that it takes, and this is its cheapest question. */
  async function isReadable(filter: Filter): Promise<boolean> {
    const path = view.path('waiting', { where: spellFilter(filter), ...ALL_TIME });
    return call(path).then(
      () => true,
      (error: ApiError) => error.status !== 400,
    );
  }

  async function add(filter: Filter, isTyped = false): Promise<void> {
    if (isTyped && !(await isReadable(filter))) return setProblem(adviceFor(filter));
    type('');
    onChange(withFilter(filters, filter));
  }

  function extend(filter: string): void {
    const { field, sign } = readFilter(filter);
    box.current?.querySelector('input')?.focus();
    type(startOf(field, sign));
    setOpen(true);
  }

  function optionOf(suggestion: Suggestion): Option {
    if ('start' in suggestion) {
      const { start } = suggestion;
      return { id: start, name: `${start}…`, leadsOn: true, pick: () => type(start) };
    }
    const { filter, turns, isTyped } = suggestion;
    const id = spellFilter(filter);
    const detail = turns === undefined ? undefined : counted(turns, 'turn');
    return { id, name: filterName(id), detail, pick: () => void add(filter, isTyped) };
  }

  return (
    <div class="filters" ref={box}>
      {filters.map((filter) => (
        <span class="chip" key={filter}>
          <button type="button" onClick={() => extend(filter)}>
            {filterName(filter)}
          </button>
          <button
            type="button"
            aria-label={`Remove ${filterName(filter)}`}
            onClick={() => onChange(filters.filter((other) => other !== filter))}
          >
            ×
          </button>
        </span>
      ))}
      <Combobox
        id={fieldId}
        class="search"
        label={label}
        placeholder={placeholder}
        text={text}
        onText={type}
        isOpen={isOpen}
        onOpen={setOpen}
        options={suggestions.map(optionOf)}
        hint="Try a name, a value, or a limit such as “first token > 2 s”."
      />
      {problem && <Failure message={problem} />}
    </div>
  );
}
