import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { change } from '../api';
import { dimensionName } from '../dimensions';
import { formatTime } from '../format';
import type { Rule } from '../generated/api';
import { Card, Empty, Loaded } from '../parts/card';
import { Form } from '../parts/form';
import { filterName } from '../parts/slices';
import { useLive } from '../use-live';
import { useView } from '../view';
import { Preview } from './preview';

interface Props {
  path: string;
  onEdit: (rule: Rule | 'new') => void;
}

export function Rules({ path, onEdit }: Props): VNode {
  const live = useLive<{ rules: Rule[] }>(`${path}/rules`, 3_000);
  const add = useView().isAdmin && (
    <button type="button" onClick={() => onEdit('new')}>
      Add a rule
    </button>
  );
  return (
    <Card title="Rules" note="Each is checked once a minute, and fires only beyond chance." actions={add}>
      <Loaded live={live}>
        {({ rules }) =>
          rules.length === 0 ? (
            <Empty>There are no rules yet.</Empty>
          ) : (
            <ul class="entries">
              {rules.map((rule) => (
                <Entry key={rule.name} path={path} rule={rule} onEdit={onEdit} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

function scope({ where = [], by, window, min_count, notify, checked_at }: Rule): string {
  return [
    by && `For each ${dimensionName(by).toLowerCase()}`,
    ...where.map(filterName),
    `Last ${window}, from ${min_count} turns`,
    `Tells ${notify ? notify.join(', ') || 'nobody' : 'every destination'}`,
    checked_at ? `Checked ${formatTime(checked_at)}` : 'Not checked yet',
  ]
    .filter(Boolean)
    .join(' · ');
}

function Entry({ path, rule, onEdit }: Props & { rule: Rule }): VNode {
  const { name, when, by, firing, problem } = rule;
  const [isOpen, setOpen] = useState(false);
  async function remove(): Promise<undefined> {
    if (confirm(`Remove the rule ${name}? Its history stays.`))
      await change('DELETE', `${path}/rules/${name}`);
  }
  return (
    <li>
      <div>
        <strong>{name}</strong> <code>{when}</code>{' '}
        {firing > 0 && <span class="badge worse">{by ? `Firing for ${firing}` : 'Firing'}</span>}
        <p class="note">{scope(rule)}</p>
        {problem && <p class="note worse">Note: {problem}.</p>}
      </div>
      <div class="row">
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Right now
        </button>
        {useView().isAdmin && (
          <>
            <button type="button" onClick={() => onEdit(rule)}>
              Edit
            </button>
            <Form action="Remove" onSubmit={remove} />
          </>
        )}
      </div>
      {isOpen && <Preview path={path} definition={rule} />}
    </li>
  );
}
