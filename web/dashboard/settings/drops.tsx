import type { VNode } from 'preact';
import { formatCount } from '../format';
import type { DropTotal, Status } from '../generated/api';
import { Card } from '../parts/card';
import { Table } from '../parts/table';
import { useLive } from '../use-live';
import { useView } from '../view';

export function Drops(): VNode | null {
  const own = useLive<{ drops: DropTotal[] }>(`sites/${useView().site.name}/drops`, 1_000).data?.drops ?? [];
  // A misspelled site in the tag shows here.
  const unplaced = useLive<Status>('status', 3_000).data?.drops ?? [];
  const rowsOf = (drops: DropTotal[], suffix: string): string[][] =>
    drops.map(({ reason, count, last_detail }) => [
      reason.replaceAll('_', ' ') + suffix,
      formatCount(count),
      last_detail,
    ]);
  const rows = [...rowsOf(own, ''), ...rowsOf(unplaced, ' (of no site)')];
  if (rows.length === 0) return null;
  return (
    <Card title="Refused in the last 30 days">
      <Table prose label="Refusals" header={['Reason', 'Count', 'Latest cause']} rows={rows} />
    </Card>
  );
}
