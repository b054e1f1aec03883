import type { VNode } from 'preact';
import { FilterBox } from '../parts/filter-box';
import { MetricPicker } from '../parts/pickers';
import { go } from '../state/address';
import { useView } from '../state/view';
import { hasId } from '../words/filters';
import { isDuration, isWait } from '../words/metrics';
import { PeriodPicker } from './period-picker';

export function Toolbar(): VNode {
  const view = useView();
  const page = view.query.get('view') ?? '';
  const isTurns = ['turns', 'slowest'].includes(page);
  // The picker shows the metric that the page is really about.
  const [metric, fits] =
    page === 'patience' ? [view.wait, isWait] : page === 'load' ? [view.duration, isDuration] : [view.metric];
  const filter = (where: string[]): void =>
    go(hasId(where) && !hasId(view.filters) ? view.page('turns', { where }) : view.href({ where }));
  return (
    <div class="toolbar">
      <FilterBox
        label="Filter"
        placeholder={isTurns ? 'Search by tag, trace, id, model…' : 'Filter by country, model, tag…'}
        filters={view.filters}
        onChange={filter}
      />
      <div class="row">
        <MetricPicker
          label="Metric"
          value={metric}
          fits={fits}
          onPick={(picked) => go(view.href({ metric: picked, p: null }))}
        />
        <PeriodPicker />
      </div>
    </div>
  );
}
