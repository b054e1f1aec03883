import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { DIMENSIONS, dimensionName, keyName, valueName } from '../dimensions';
import { formatCount } from '../format';
import type { Report } from '../generated/api';
import { metricName } from '../metrics';
import { useLive } from '../use-live';
import { useTagDimensions } from '../use-tags';
import { go, useView, withGroup } from '../view';
import { options, Picker } from './form';
import { Link } from './link';

const SIGNS: Record<string, string> = {
  ':': 'is',
  '=': 'is',
  '!=': 'is not',
  '!:': 'is not',
  '^=': 'starts with',
};

/** `country:DE` as "Country is Germany". */
export function filterName(filter: string): string {
  const [, field = '', sign = '', value = ''] = filter.match(/^(.*?)(![:=]|\^=|[<>]=?|[:=])(.*)$/) ?? [];
  if (!field) return filter;
  const name = Object.hasOwn(DIMENSIONS, field) ? dimensionName(field) : metricName(field);
  return `${name} ${SIGNS[sign] ?? sign} ${valueName(field, value.replace(/\\(.)/g, '$1'))}`;
}

/** The filters in one parameter of the URL, each to take out, and pickers to add another. */
export function Filters({ name, label }: { name: string; label: string }): VNode {
  const view = useView();
  const filters = view.query.getAll(name);
  const tags = useTagDimensions();
  const [dimension, setDimension] = useState('');
  const { data, error } = useLive<Report>(
    dimension ? view.report({ by: dimension, percentiles: '50' }) : undefined,
    60_000,
  );
  const groups = data?.groups ?? [];
  const values = groups.map(({ key, samples }) => [
    JSON.stringify(key),
    `${keyName(dimension, key)} (${formatCount(samples)})`,
  ]);

  function add(key: string): void {
    setDimension('');
    go(view.href({ [name]: withGroup(filters, JSON.parse(key)) }));
  }
  return (
    <div class="row">
      {filters.map((filter) => (
        <span class="chip" key={filter}>
          {filterName(filter)}
          <Link
            href={view.href({ [name]: filters.filter((other) => other !== filter) })}
            label={`Remove ${filterName(filter)}`}
          >
            ×
          </Link>
        </span>
      ))}
      <Picker label={label} value={dimension} onPick={setDimension}>
        {options({ '': `${label}…`, ...DIMENSIONS, ...tags })}
      </Picker>
      {dimension && (
        <Picker label={`${label}: value`} value="" onPick={add}>
          {options({ '': data ? 'is…' : (error?.message ?? 'Loading…'), ...Object.fromEntries(values) })}
        </Picker>
      )}
    </div>
  );
}

/** The two slices that Compare and Patience set side by side. */
export function Slices(): VNode {
  return (
    <div class="slices">
      {['a', 'b'].map((name) => (
        <div class="row" key={name}>
          <strong>{name.toUpperCase()}</strong>
          <Filters name={name} label={`Narrow ${name.toUpperCase()}`} />
        </div>
      ))}
    </div>
  );
}
