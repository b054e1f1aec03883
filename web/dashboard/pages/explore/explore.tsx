import type { VNode } from 'preact';
import { Tabs } from '../../parts/link';
import { useView } from '../../state/view';
import { Breakdown } from './breakdown';
import { Compare } from './compare';
import { Load } from './load';
import { Patience } from './patience';

const NAMES = { breakdowns: 'Break down', compare: 'Compare', load: 'Load', patience: 'Patience' };
const PARTS = { breakdowns: Breakdown, compare: Compare, load: Load, patience: Patience };

export function Explore(): VNode {
  const view = useView();
  const [name, Part] = Object.entries(PARTS).find(([it]) => it === view.query.get('view')) ?? [
    'breakdowns',
    Breakdown,
  ];
  return (
    <>
      <Tabs
        label="Explore"
        class="segments parts"
        names={NAMES}
        current={name}
        hrefOf={(it) => view.page(it)}
      />
      <Part />
    </>
  );
}
