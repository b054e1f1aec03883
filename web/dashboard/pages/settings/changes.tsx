import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useLive } from '../../data/use-live';
import type { AuditEntry, AuditLog } from '../../generated/api';
import { Card, Loaded } from '../../parts/card';
import { capitalised, formatCount } from '../../words/format';
import { formatTime } from '../../words/times';

const PAGE = 10;

function entry({ id, at, who, site, what, samples }: AuditEntry): VNode {
  return (
    <li key={id}>
      <div>
        {capitalised(samples == null ? what : `${what}: ${formatCount(samples)}`)}
        <p class="note">{[who, site, formatTime(at)].filter(Boolean).join(' · ')}</p>
      </div>
    </li>
  );
}

export function Changes(): VNode {
  const [before, setBefore] = useState<number>();
  // One more than is shown tells whether there is another page.
  const live = useLive<AuditLog>(`audit?limit=${PAGE + 1}${before ? `&before=${before}` : ''}`);
  const entries = live.data?.entries ?? [];
  const turn = (label: string, to?: number): VNode => (
    <button type="button" onClick={() => setBefore(to)}>
      {label}
    </button>
  );
  const pages = (
    <>
      {before && turn('Newest')}
      {entries.length > PAGE && turn('Older', entries[PAGE - 1]?.id)}
    </>
  );
  return (
    <Card
      title="Audit log"
      note="Who changed or deleted what, on the sites that you are an admin of."
      actions={pages}
    >
      <Loaded live={live}>
        {() =>
          entries.length === 0 ? (
            <p class="quiet">Nothing has been noted yet.</p>
          ) : (
            <ul class="entries">{entries.slice(0, PAGE).map(entry)}</ul>
          )
        }
      </Loaded>
    </Card>
  );
}
