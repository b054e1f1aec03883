import type { VNode } from 'preact';
import { call } from '../../data/api';
import { change, useLive } from '../../data/use-live';
import type { Drops as Answer, DropTotal, Site, Status } from '../../generated/api';
import { Action } from '../../parts/action';
import { Card } from '../../parts/card';
import { useView } from '../../state/view';
import { counted } from '../../words/format';
import { formatTime } from '../../words/times';

const REASONS: Record<string, string> = {
  wrong_origin: 'From a page that is not among this site’s origins',
  unknown_site: 'For a site that does not exist. Check the name in the tag',
  simulated_site: 'For a simulated site, which takes no real turns',
  crawler: 'From a crawler',
  invalid_sample: 'With a value that cannot be right',
  too_large: 'Too large',
  too_slow: 'Sent too slowly',
  malformed: 'Not readable',
  rate_limited: 'Too many from one address. The probe tries again',
  over_daily_cap: 'After the site’s cap for the day was reached',
  unavailable: 'While the database was away or full. The probe tries again',
  lost_in_outage: 'Open while no collector could store their end',
};

/** Anyone can send any origin, so a pattern, which would let in more than it shows, is not offered. */
function isPlainOrigin(origin: string): boolean {
  return /^[a-z][a-z\d+.-]*:\/\/[\w.:[\]-]+$/.test(origin);
}

function Drop({ reason, count, last_at, last_detail, last_origin }: DropTotal): VNode {
  const { site, isAdmin } = useView();
  const origin = last_origin && isPlainOrigin(last_origin) ? last_origin : undefined;
  const isAllowed = site.origins.some((listed) => listed === origin || listed === '*');
  async function allow(): Promise<undefined> {
    const { origins } = await call<Site>(`sites/${site.name}`);
    await change('PATCH', `sites/${site.name}`, { origins: [...new Set([...origins, origin])] });
  }
  return (
    <li>
      <div>
        <strong>{counted(count, 'turn')}</strong> {REASONS[reason] ?? reason}.
        <p class="note">
          The latest, at {formatTime(last_at)}: {last_origin ?? last_detail}
        </p>
      </div>
      {origin && isAllowed && <span class="better">✓ Allowed now</span>}
      {origin && !isAllowed && isAdmin && <Action work={allow}>Allow {origin}</Action>}
    </li>
  );
}

export function Drops(): VNode | null {
  const often = { pauseMs: 2_000 };
  const own = useLive<Answer>(useView().route('drops'), often).data?.drops ?? [];
  // A misspelled site in the tag shows here.
  const unplaced = useLive<Status>('status', often).data?.drops ?? [];
  if (own.length + unplaced.length === 0) return null;
  const list = (drops: DropTotal[]): VNode => (
    <ul class="entries">
      {drops.map((drop) => (
        <Drop key={drop.reason} {...drop} />
      ))}
    </ul>
  );
  return (
    <Card title="Refused in the last 30 days">
      {list(own)}
      {unplaced.length > 0 && <p class="note">These could be of any site:</p>}
      {list(unplaced)}
    </Card>
  );
}
