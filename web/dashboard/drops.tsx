import type { VNode } from 'preact';
import type { Drop, Site } from './api';
import { formatCount } from './format';
import { useLive } from './use-live';

export function Drops({ site }: { site: Site }): VNode | null {
  const drops = useLive<{ drops: Drop[] }>(`sites/${site.name}/drops`, 3_000).data?.drops;
  if (!drops?.length) return null;
  return (
    <section class="card">
      <h2>Refused in the last 30 days</h2>
      <table>
        <thead>
          <tr>
            <th scope="col">Reason</th>
            <th scope="col">Count</th>
            <th scope="col" class="prose">
              Latest cause
            </th>
          </tr>
        </thead>
        <tbody>
          {drops.map(({ reason, count, last_detail }) => (
            <tr key={reason}>
              <th scope="row">{reason.replaceAll('_', ' ')}</th>
              <td>{formatCount(count)}</td>
              <td class="prose">{last_detail}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
