import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { change, useLive } from '../../data/use-live';
import type { Alert, Mutes } from '../../generated/api';
import { Action } from '../../parts/action';
import { Card } from '../../parts/card';
import { Dialog } from '../../parts/dialog';
import { Around, Choice, Field, Form, Mistake } from '../../parts/form';
import { useDraft } from '../../state/drafts';
import { useView } from '../../state/view';
import { filterName, spellFilter } from '../../words/filters';
import { formatTime } from '../../words/times';
import { groupName } from './words';

const LENGTHS = { '1h': 'An hour', '4h': '4 hours', '24h': 'A day', '7d': 'A week', '': 'Until…' };

export function Muted(): VNode | null {
  const view = useView();
  const mutes = useLive<Mutes>(view.route('alerts/mutes'), { pauseMs: 5_000 }).data?.mutes;
  if (!mutes?.length) return null;
  return (
    <Card title="Muted" note="These still fire here. What is past its limit when the mute ends is told then.">
      <ul class="entries">
        {mutes.map(({ id, rule, where, until, note }) => (
          <li key={id}>
            <div>
              <strong>{rule ?? 'Every rule'}</strong> {where.map(filterName).join(', ')}
              <p class="note">{[`Until ${formatTime(until)}`, note].filter(Boolean).join(' · ')}</p>
            </div>
            {view.isAdmin && (
              <Action work={async () => void (await change('DELETE', view.route(`alerts/mutes/${id}`)))}>
                Unmute
              </Action>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** For a whole rule, or for one of its groups. */
export function MuteButton({ rule, group = {} }: { rule: string; group?: Alert['key'] }): VNode {
  const view = useView();
  const [isOpen, setOpen] = useState(false);
  const where = Object.entries(group).map(([field, value]) =>
    spellFilter({ field, sign: ':', values: [value ?? ''] }),
  );
  const what = where.length > 0 ? `${rule} for ${groupName(group)}` : rule;
  const draft = useDraft(view.route(`mute of ${what}`), { length: '4h', until: '', note: '' });
  function close(): void {
    draft.discard();
    setOpen(false);
  }
  async function mute(): Promise<undefined> {
    const { length, until, note } = draft.values;
    const end = new Date(until);
    if (!length && !(+end > Date.now())) throw new Mistake('until', 'Choose a day and a time to come.');
    await change('POST', view.route('alerts/mutes'), {
      rule,
      where,
      until: length || end.toISOString(),
      note: note.trim() || null,
    });
    close();
  }
  const cancel = (
    <button type="button" onClick={close}>
      Cancel
    </button>
  );
  return (
    <>
      <button type="button" aria-label={`Mute ${what}`} onClick={() => setOpen(true)}>
        Mute
      </button>
      {isOpen && (
        <Dialog title={`Mute ${what}`} onClose={close}>
          <Form
            draft={draft}
            action="Mute"
            onSubmit={mute}
            blame={{ until: /^until/, note: /^note/ }}
            beside={cancel}
          >
            <Choice name="length" label="For" names={LENGTHS} />
            {!draft.values.length && (
              <Around name="until" label="Until">
                {(wiring) => (
                  <input
                    {...wiring}
                    type="datetime-local"
                    value={draft.values.until}
                    onInput={(event) => draft.set('until', event.currentTarget.value)}
                  />
                )}
              </Around>
            )}
            <Field name="note" label="Why" example="The provider is on it" />
          </Form>
        </Dialog>
      )}
    </>
  );
}
