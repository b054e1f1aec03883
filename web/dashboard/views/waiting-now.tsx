import type { VNode } from 'preact';
import { formatCount, formatValue } from '../format';
import type { Waiting } from '../generated/api';
import { useLive } from '../use-live';
import { useView } from '../view';

const DURING: Record<string, string> = { wait: 'for a token', reasoning: 'on reasoning', tool: 'on a tool' };

/** Turns that have not ended are in no report, so a total hang shows only here. */
export function WaitingNow(): VNode | null {
  const { data } = useLive<Waiting>(useView().path('waiting', { since: null, from: null, to: null }), 5_000);
  if (!data?.waiting) return null;
  const parts = Object.entries(data.during)
    .filter(([, count]) => count > 0)
    .map(([activity, count]) => `${formatCount(count)} ${DURING[activity]}`);
  return (
    <p class="notice" role="status">
      <strong>{formatCount(data.waiting)} waiting now</strong> for 10 s or more: {parts.join(', ')}. The
      longest has waited {formatValue('ttft_ms', data.longest_ms)}.
    </p>
  );
}
