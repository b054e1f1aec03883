import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { change, useLive } from '../../data/use-live';
import type { Rules as Answer, Destination, Rule } from '../../generated/api';
import { Action } from '../../parts/action';
import { Card, Loaded } from '../../parts/card';
import { confirmed } from '../../parts/dialog';
import { useKept } from '../../state/drafts';
import { useView } from '../../state/view';
import { dimensionName } from '../../words/dimensions';
import { filterName } from '../../words/filters';
import { lowered } from '../../words/format';
import { plainly } from '../../words/messages';
import { formatTime } from '../../words/times';
import { Editor } from './editor';
import { MuteButton } from './mutes';
import { Preview } from './preview';
import { conditionName } from './words';

export function Rules({ destinations }: { destinations: Destination[] }): VNode {
  const view = useView();
  const live = useLive<Answer>(view.route('alerts/rules'), { pauseMs: 3_000 });
  // The whole rule is kept, so that the editor outlives its removal by someone else.
  const [edited, edit, editedNow] = useKept<Rule | 'new'>(view.route('edited rule'));
  const add = view.isAdmin && (
    <button type="button" onClick={() => edit('new')}>
      Add a rule
    </button>
  );
  return (
    <>
      <Card title="Rules" note="Each is checked once a minute, and fires only beyond chance." actions={add}>
        <Loaded live={live}>
          {({ rules }) =>
            rules.length === 0 ? (
              <p class="quiet">There are no rules yet.</p>
            ) : (
              <ul class="entries">
                {rules.map((rule) => (
                  <Entry key={rule.name} rule={rule} onEdit={() => edit(rule)} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Card>
      {view.isAdmin && edited && live.data && (
        <Editor
          key={edited === 'new' ? '' : edited.name}
          opened={edited === 'new' ? undefined : edited}
          rules={live.data.rules}
          destinations={destinations}
          // Another editor may have been opened while this one saved.
          onClose={() => editedNow() === edited && edit(undefined)}
        />
      )}
    </>
  );
}

function scope({ where = [], by, window, min_count, notify, checked_at }: Rule): string {
  return [
    by && `For each ${lowered(dimensionName(by))}`,
    ...where.map(filterName),
    `Last ${window}, from ${min_count} turns`,
    `Tells ${notify ? notify.join(', ') || 'nobody' : 'every destination'}`,
    checked_at ? `Checked ${formatTime(checked_at)}` : 'Not checked yet',
  ]
    .filter(Boolean)
    .join(' · ');
}

function Entry({ rule, onEdit }: { rule: Rule; onEdit: () => void }): VNode {
  const view = useView();
  const { name, when, by, firing, problem } = rule;
  const [isOpen, setOpen] = useState(false);
  async function remove(): Promise<undefined> {
    const question = {
      title: `Remove the rule ${name}?`,
      consequence: 'Its alerts end, and their history stays.',
      action: 'Remove',
    };
    if (await confirmed(question)) await change('DELETE', view.route(`alerts/rules/${name}`));
  }
  return (
    <li>
      <div>
        <strong>{name}</strong> {conditionName(when)}{' '}
        {firing > 0 && <span class="badge worse">{by ? `Firing for ${firing}` : 'Firing'}</span>}
        <p class="note">{scope(rule)}</p>
        {problem && <p class="note worse">{plainly(problem)}</p>}
      </div>
      <div class="row">
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Right now
        </button>
        {view.isAdmin && (
          <>
            <button type="button" aria-label={`Edit ${name}`} onClick={onEdit}>
              Edit
            </button>
            <MuteButton rule={name} />
            <Action label={`Remove ${name}`} work={remove}>
              Remove
            </Action>
          </>
        )}
      </div>
      {isOpen && <Preview definition={rule} />}
    </li>
  );
}
