import type { VNode } from 'preact';
import { FilterBox } from '../../parts/filter-box';
import { Link } from '../../parts/link';
import { go } from '../../state/address';
import { Period } from '../../state/period';
import { useView } from '../../state/view';

function Slice({ side }: { side: string }): VNode {
  const view = useView();
  const [from = null, to = null] = ['from', 'to'].map((end) => view.query.get(`${side}_${end}`));
  const { period } = view;
  const dates =
    (from || to) && new Period(from ? null : period.since, from ?? period.from, to ?? period.to).name;
  const letter = side.toUpperCase();
  return (
    <div class="slice">
      <strong>{letter}</strong>
      {dates && (
        <span class="chip">
          <span>{dates}</span>
          <Link
            href={view.href({ [`${side}_from`]: null, [`${side}_to`]: null })}
            label={`Remove the dates of ${letter}`}
          >
            ×
          </Link>
        </span>
      )}
      <FilterBox
        label={`Narrow ${letter}`}
        placeholder="Narrow by release, model, tag…"
        filters={view.query.getAll(side)}
        within={view.filters}
        onChange={(filters) => go(view.href({ [side]: filters }))}
      />
    </div>
  );
}

/** The two sets of turns that are put side by side. Dates that a link gave them show, and go when either changes. */
export function Slices(): VNode {
  return (
    <div class="slices">
      <Slice side="a" />
      <Slice side="b" />
    </div>
  );
}
