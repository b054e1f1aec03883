import type { ComponentChildren, VNode } from 'preact';
import type { Site } from './api';
import { METRICS } from './metrics';
import type { View } from './view';

const PERIODS = {
  '1h': 'Last hour',
  '24h': 'Last 24 hours',
  '7d': 'Last 7 days',
  '30d': 'Last 30 days',
  '90d': 'Last 90 days',
};

interface Props {
  sites: Site[];
  view: View;
  onChange: (part: keyof View, value: string) => void;
}

function options(names: Record<string, string>): VNode[] {
  return Object.entries(names).map(([value, name]) => (
    <option key={value} value={value}>
      {name}
    </option>
  ));
}

export function Pickers({ sites, view, onChange }: Props): VNode {
  const picker = (part: keyof View, label: string, choices: ComponentChildren): VNode => (
    <select
      aria-label={label}
      value={view[part] ?? ''}
      onChange={(event) => onChange(part, event.currentTarget.value)}
    >
      {choices}
    </select>
  );
  const siteNames = sites.map(({ name, simulated }) => [name, simulated ? `${name} (simulated)` : name]);
  const metricGroups = Object.entries(METRICS).map(([label, names]) => (
    <optgroup key={label} label={label}>
      {options(names)}
    </optgroup>
  ));
  return (
    <>
      {picker('site', 'Site', options(Object.fromEntries(siteNames)))}
      {picker('metric', 'Metric', metricGroups)}
      {picker(
        'since',
        'Period',
        options(view.since in PERIODS ? PERIODS : { ...PERIODS, [view.since]: `Last ${view.since}` }),
      )}
    </>
  );
}
