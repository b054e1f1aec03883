import type { VNode } from 'preact';
import { filterName } from '../words/filters';
import { FilterBox } from './filter-box';
import { Around } from './form';

export function FiltersField({ name, label }: { name: string; label: string }): VNode {
  return (
    <Around name={name} label={label} say={filterName} isWide>
      {({ id }, draft) => (
        <FilterBox
          id={id}
          label={label}
          placeholder="All turns, or a model, a country, a tag…"
          filters={draft.values[name] as string[]}
          onChange={(filters) => draft.set(name, filters)}
        />
      )}
    </Around>
  );
}
