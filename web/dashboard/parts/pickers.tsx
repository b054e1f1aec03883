import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useTags } from '../data/questions';
import { COMMON_DIMENSIONS, DIMENSIONS, dimensionName } from '../words/dimensions';
import { COMMON_METRICS, METRIC_NAMES, metricName } from '../words/metrics';
import { folded } from '../words/typed';
import { Combobox, type Option } from './combobox';

interface Props {
  id?: string;
  label: string;
  value: string;
  onPick: (value: string) => void;
}

interface Choices {
  /** Those to show first. */
  common: string[];
  all: string[];
  nameOf: (id: string) => string;
  detailOf?: (id: string) => string | undefined;
  onOpen?: () => void;
}

export function matches(text: string, ...names: string[]): boolean {
  return names.some((name) => folded(name).includes(folded(text)));
}

/** One of many: a few at first, and the rest by typing or one step away. */
function Picker({
  id: fieldId,
  label,
  value,
  onPick,
  common,
  all,
  nameOf,
  detailOf,
  onOpen,
}: Props & Choices): VNode {
  const [text, setText] = useState('');
  const [shown, setShown] = useState<'none' | 'common' | 'all'>('none');
  const ids = [...new Set([...common, ...(text || shown === 'all' ? all : [])])];
  const options: Option[] = ids
    .filter((id) => matches(text, id, nameOf(id)))
    .map((id) => ({ id: `pick ${id}`, name: nameOf(id), detail: detailOf?.(id), pick: () => onPick(id) }));
  if (all.some((id) => !ids.includes(id)))
    options.push({ id: 'more', name: 'More…', leadsOn: true, pick: () => setShown('all') });
  function open(isOpen: boolean): void {
    setShown(isOpen ? 'common' : 'none');
    if (isOpen) onOpen?.();
    else setText('');
  }
  return (
    <Combobox
      id={fieldId}
      class="picker"
      label={label}
      placeholder={nameOf(value)}
      text={text}
      onText={setText}
      isOpen={shown !== 'none'}
      onOpen={open}
      options={options}
      hint="Nothing has that name."
    />
  );
}

export function MetricPicker({
  fits = () => true,
  ...props
}: Props & { fits?: (id: string) => boolean }): VNode {
  return (
    <Picker
      {...props}
      common={Object.keys(COMMON_METRICS).filter(fits)}
      all={METRIC_NAMES.filter(fits)}
      nameOf={metricName}
      detailOf={(id) => COMMON_METRICS[id]}
    />
  );
}

/** `none` names the choice of no dimension, if that is one. */
export function DimensionPicker({ none, ...props }: Props & { none?: string }): VNode {
  const [wasOpened, setOpened] = useState(false);
  const tags = useTags(wasOpened);
  return (
    <Picker
      {...props}
      common={[...(none ? [''] : []), ...COMMON_DIMENSIONS, ...tags.slice(0, 3)]}
      all={[...tags, ...Object.keys(DIMENSIONS)]}
      nameOf={(id) => (id ? dimensionName(id) : (none ?? ''))}
      onOpen={() => setOpened(true)}
    />
  );
}
