import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { call } from '../../data/api';
import { change, refresh } from '../../data/use-live';
import type { Destination, Rule, Rules, RuleText } from '../../generated/api';
import { Action } from '../../parts/action';
import { Card } from '../../parts/card';
import { FiltersField } from '../../parts/filters-field';
import { Around, Choice, Field, Form, Mistake, refuseConflicts } from '../../parts/form';
import { DimensionPicker } from '../../parts/pickers';
import { useDraft } from '../../state/drafts';
import { useView } from '../../state/view';
import { dimensionName } from '../../words/dimensions';
import { readName, readNumber } from '../../words/typed';
import { Backtest } from './backtest';
import { ConditionField, checkedCondition } from './condition-field';
import { Preview } from './preview';
import { conditionFor } from './words';

const WINDOWS = {
  '5m': '5 minutes',
  '15m': '15 minutes',
  '30m': '30 minutes',
  '1h': 'Hour',
  '6h': '6 hours',
  '24h': '24 hours',
};
const BLAME = {
  where: /filter|an id/,
  window: /window/,
  min_count: /min_count/,
  notify: /destination/,
  when: /limit|fire|usual|burn/,
};

type Fields = Record<'name' | 'when' | 'by' | 'window' | 'min_count' | 'notify', string> & {
  where: string[];
};

function fieldsOf({ name, when, by, where = [], window, min_count, notify }: Omit<Rule, 'firing'>): Fields {
  return {
    name,
    when,
    by: by ?? '',
    where,
    window: window ?? '15m',
    min_count: String(min_count ?? 30),
    notify: JSON.stringify(notify ?? null),
  };
}

function definitionOf({ when, by, where, window, min_count }: Fields): RuleText {
  const checked = checkedCondition(when);
  const fewest = readNumber(min_count);
  if (!fewest || !Number.isInteger(fewest))
    throw new Mistake('min_count', 'Give a whole number of turns, such as 30.');
  return { when: checked, by: by || null, where, window, min_count: fewest };
}

function unlessMistaken(fields: Fields): RuleText | undefined {
  try {
    return definitionOf(fields);
  } catch {}
}

interface Props {
  /** As it was when the editor opened. Absent for a new one. */
  opened?: Rule;
  rules: Rule[];
  destinations: Destination[];
  onClose: () => void;
}

export function Editor({ opened, rules, destinations, onClose }: Props): VNode {
  const view = useView();
  const path = view.route('alerts/rules');
  const stored = rules.find(({ name }) => name === opened?.name);
  const lastSeen = useRef(opened);
  lastSeen.current = stored ?? lastSeen.current;
  const isRemoved = !!opened && !stored;
  const blank = { name: '', when: conditionFor('percentile', view.site.headline_metric) };
  const draft = useDraft(`${path}/${opened?.name ?? ''}`, fieldsOf(lastSeen.current ?? blank));
  const [previewed, setPreviewed] = useState<RuleText>();
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => top.current?.querySelector<HTMLElement>('input, select')?.focus(), []);

  function close(): void {
    draft.discard();
    onClose();
  }

  /** The API adds or replaces without asking, so what is there now is read first. */
  async function save(): Promise<undefined> {
    const name = opened?.name ?? readName(draft.values.name);
    if (!name) throw new Mistake('name', 'Give the rule a short name of letters and digits, such as slow.');
    const now = (await call<Rules>(path)).rules.find((rule) => rule.name === name);
    if (now && !opened)
      throw new Mistake(
        'name',
        `There is a rule called ${name} already. Choose another name, or edit that one.`,
      );
    if (!now !== !stored) {
      await refresh();
      throw new Error(`Not saved: someone else has just ${now ? 'added' : 'removed'} this rule.`);
    }
    const fresh = now ? draft.on(fieldsOf(now)) : draft;
    await refuseConflicts(fresh);
    await change('PUT', `${path}/${name}`, {
      ...definitionOf(fresh.values),
      notify: JSON.parse(fresh.values.notify),
    });
    if (draft.discardSent()) onClose();
  }

  const lists = [...destinations.map(({ name }) => [name]), JSON.parse(draft.saved.notify) ?? [], []];
  const audiences = Object.fromEntries([
    ['null', 'Every destination'],
    ...lists.map((names) => [JSON.stringify(names), names.join(', ') || 'Nobody']),
  ]);
  const beside = (
    <>
      <Action work={async () => void setPreviewed(definitionOf(draft.values))}>Preview</Action>
      <button type="button" onClick={close}>
        Cancel
      </button>
    </>
  );
  return (
    <div ref={top}>
      <Card title={opened ? `Edit ${opened.name}` : 'A new rule'}>
        {isRemoved && (
          <p class="notice" role="status">
            This rule has been removed since you opened it.
          </p>
        )}
        <Form
          draft={draft}
          action={isRemoved ? 'Add it again' : 'Save rule'}
          onSubmit={save}
          blame={BLAME}
          beside={beside}
        >
          {!opened && <Field name="name" label="Name" example="slow" />}
          <ConditionField />
          <FiltersField name="where" label="Only for" />
          <Around name="by" label="For each" say={dimensionName}>
            {(wiring) => (
              <DimensionPicker
                id={wiring.id}
                label="For each"
                none="All turns together"
                value={draft.values.by}
                onPick={(by) => draft.set('by', by)}
              />
            )}
          </Around>
          <Choice
            name="window"
            label="Over the last"
            names={WINDOWS}
            hint={
              draft.values.when.startsWith('burn')
                ? 'And still in the last twelfth of that. An hour or more suits it.'
                : undefined
            }
          />
          <Field name="min_count" label="Fewest turns" hint="With fewer, nothing is judged." />
          <Choice name="notify" label="Tell" names={audiences} />
        </Form>
        <Backtest definition={unlessMistaken(draft.values)} />
        {previewed && <Preview definition={previewed} />}
      </Card>
    </div>
  );
}
