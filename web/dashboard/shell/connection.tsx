import type { Query } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ApiError } from '../data/api';
import { type Answer, answers, overdueAfterMs } from '../data/use-live';
import { formatSeconds } from '../words/format';
import { formatTime } from '../words/times';

const askedAt = new WeakMap<object, number>();
answers.getQueryCache().subscribe((event) => {
  if (event.type === 'updated' && event.action.type === 'fetch') askedAt.set(event.query, Date.now());
});

function isBehind(query: Query): boolean {
  const { data, error, fetchStatus } = query.state;
  const waitedMs = fetchStatus === 'fetching' ? Date.now() - (askedAt.get(query) ?? 0) : 0;
  return (error as ApiError | null)?.isOutage || waitedMs > overdueAfterMs(data as Answer<unknown>);
}

/** When the oldest thing on the page was read, if any could not be read again. */
function behindSince(): number | undefined {
  const shown = answers.getQueryCache().findAll({ type: 'active', predicate: ({ state }) => !!state.data });
  return shown.some(isBehind) ? Math.min(...shown.map(({ state }) => state.dataUpdatedAt)) : undefined;
}

/** Says how old the page is, while requests fail or hang. */
export function Connection(): VNode {
  const [behind, setBehind] = useState<{ since: number }>();
  useEffect(() => {
    const timer = setInterval(() => {
      const since = behindSince();
      setBehind(since === undefined ? undefined : { since });
    }, 1_000);
    return () => clearInterval(timer);
  }, []);
  return (
    <div class="connection" role="status">
      {behind && (
        <p class="notice">
          <strong>The collector is not answering.</strong> This page is as of {formatTime(behind.since, true)}
          <span aria-hidden="true">
            , {formatSeconds(Math.round((Date.now() - behind.since) / 1000))} ago
          </span>
          . Nothing that you typed is lost. Trying again…
        </p>
      )}
    </div>
  );
}
