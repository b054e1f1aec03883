import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { call, change } from '../api';
import { DIMENSIONS } from '../dimensions';
import type { Destination, Rule, RuleText } from '../generated/api';
import { Card } from '../parts/card';
import { Choice, Field, Form, type FormFields, fieldsOf, options } from '../parts/form';
import { Preview } from './preview';

const EXAMPLES =
  'p95 ttft_ms > 2s · goodput < 90% · errors > 2x usual · gave up > 5% · waiting > 20 · silence · unusual silence';

interface Props {
  path: string;
  /** Absent for a new one. */
  rule?: Rule;
  destinations: Destination[];
  onClose: () => void;
}

/** The API would replace a rule of the same name, which nobody expects of adding one. */
async function unusedName(path: string, typed: string): Promise<string> {
  const name = typed.toLowerCase().replace(/\s+/g, '-');
  if (!/^\w/.test(name)) throw new Error('Give the rule a name that starts with a letter or digit.');
  const { rules }: { rules: Rule[] } = await (await call(`${path}/rules`)).json();
  if (rules.some((rule) => rule.name === name)) throw new Error(`There is a rule called ${name} already.`);
  return name;
}

export function Editor({ path, rule, destinations, onClose }: Props): VNode {
  const [previewed, setPreviewed] = useState<RuleText>();
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => top.current?.querySelector('input')?.focus(), []);
  // One more than it has, so that another can be added.
  const filters = [...(rule?.where ?? []), ''];

  const definitionIn = (field: FormFields): RuleText => ({
    when: field('when'),
    where: filters.map((_, at) => field(`where-${at}`)).filter(Boolean),
    by: field('by') || null,
    window: field('window') || null,
    min_count: field('min_count') ? Number(field('min_count')) : null,
  });

  async function save(field: FormFields): Promise<undefined> {
    const name = rule?.name ?? (await unusedName(path, field('name')));
    const body = { ...definitionIn(field), notify: JSON.parse(field('notify')) };
    await change('PUT', `${path}/rules/${encodeURIComponent(name)}`, body);
    onClose();
  }

  function preview({ form }: HTMLButtonElement): void {
    if (form?.reportValidity()) setPreviewed(definitionIn(fieldsOf(form)));
  }

  const lists = [...destinations.map(({ name }) => [name]), rule?.notify ?? [], []];
  const audiences = Object.fromEntries([
    ['null', 'Every destination'],
    ...lists.map((names) => [JSON.stringify(names), names.join(', ') || 'Nobody']),
  ]);
  const close = (
    <button type="button" onClick={onClose}>
      Cancel
    </button>
  );
  return (
    <div ref={top}>
      <Card title={rule ? `Edit ${rule.name}` : 'A new rule'} note={`Such as: ${EXAMPLES}`} actions={close}>
        <Form action="Save rule" onSubmit={save}>
          {!rule && <Field label="Name" name="name" hint="slow" />}
          <Field label="Fire when" name="when" value={rule?.when} hint="p95 ttft_ms > 2s" />
          <Choice label="For each" name="by">
            {options({ '': 'All turns together', ...DIMENSIONS }, rule?.by ?? '')}
          </Choice>
          {filters.map((filter, at) => (
            <Field
              key={at}
              label={at ? 'And for' : 'Only for'}
              name={`where-${at}`}
              value={filter}
              hint="model:gpt-4o"
            />
          ))}
          <Field label="Over the last" name="window" value={rule?.window ?? '15m'} />
          <label>
            Fewest turns <input type="number" name="min_count" min="1" defaultValue={rule?.min_count ?? 30} />
          </label>
          <Choice label="Tell" name="notify">
            {options(audiences, JSON.stringify(rule?.notify ?? null))}
          </Choice>
          <button type="button" onClick={(event) => preview(event.currentTarget)}>
            Preview
          </button>
        </Form>
        {previewed && <Preview path={path} definition={previewed} />}
      </Card>
    </div>
  );
}
