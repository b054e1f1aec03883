import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../../data/api';
import { useLive } from '../../data/use-live';
import type { AuditEntry, AuditLog } from '../../generated/api';
import { Card, Loaded } from '../../parts/card';
import { type Column, Table } from '../../parts/table';
import { capitalised, counted } from '../../words/format';
import { formatTime, localIso } from '../../words/times';

const PAGE = 10;
const LARGEST_PAGE = 1_000;

const COLUMNS: Column<AuditEntry>[] = [
  { title: 'When', value: ({ at }) => localIso(at), cell: ({ at }) => formatTime(at) },
  { title: 'Who', look: 'text', value: ({ who }) => who },
  { title: 'Site', look: 'text spare', value: ({ site }) => site },
  {
    title: 'What',
    look: 'text prose',
    value: ({ what, samples }) =>
      capitalised(samples == null ? what : `${what}: ${counted(samples, 'turn')}`),
  },
];

async function everyEntry(): Promise<AuditEntry[]> {
  const all: AuditEntry[] = [];
  for (;;) {
    const before = all.length > 0 ? `&before=${all.at(-1)?.id}` : '';
    const { entries } = await call<AuditLog>(`audit?limit=${LARGEST_PAGE}${before}`);
    all.push(...entries);
    if (entries.length < LARGEST_PAGE) return all;
  }
}

export function Changes(): VNode {
  const [before, setBefore] = useState<number>();
  // One more than is shown tells whether there is another page.
  const live = useLive<AuditLog>(`audit?limit=${PAGE + 1}${before ? `&before=${before}` : ''}`);
  const entries = live.data?.entries ?? [];
  const pages = (
    <>
      {before && (
        <button type="button" onClick={() => setBefore(undefined)}>
          Newest
        </button>
      )}
      {entries.length > PAGE && (
        <button type="button" onClick={() => setBefore(entries[PAGE - 1]?.id)}>
          Older
        </button>
      )}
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
            <Table label="Audit log" columns={COLUMNS} rows={entries.slice(0, PAGE)} allRows={everyEntry} />
          )
        }
      </Loaded>
    </Card>
  );
}
