// Questions that several pages ask, so that each is asked once.

import type { Alert, Alerts, Comparison, Sample, SamplePage, Tags } from '../generated/api';
import type { Changes } from '../state/address';
import { useView } from '../state/view';
import { type Live, SELDOM, useLive } from './use-live';

/** The API lists those that fire first. */
export const MOST_FIRING = 100;

export function useFiring(): Live<Alert[]> {
  const { data, error } = useLive<Alerts>(useView().route(`alerts?limit=${MOST_FIRING}`), { pauseMs: 5_000 });
  return { data: data?.alerts.filter(({ resolved_at }) => !resolved_at), error };
}

/** The period's tags, as dimensions. */
export function useTags(isWanted = true): string[] {
  const view = useView();
  const { data } = useLive<Tags>(isWanted && view.path('tags', { limit: '1', where: null }), SELDOM);
  return (data?.tags ?? []).map(({ name }) => `tag.${name}`);
}

/** Of all time, or null if the site has none. */
export function useLatestTurn(): Live<Sample | null> {
  const { data, error } = useLive<SamplePage>(useView().route('samples?limit=1'), { pauseMs: 1_000 });
  return { data: data && (data.samples[0] ?? null), error };
}

/** Without `slices`, this period against the one before. */
export function useComparison(changes: Changes | undefined, slices?: Changes): Live<Comparison> {
  const view = useView();
  const { from, to } = view.period.before;
  const pathWith = (more?: Changes): string =>
    view.path('compare', { metric: view.metric, ...changes, ...more });
  const path = pathWith(slices ?? { a_from: from, a_to: to });
  return useLive(changes && path, { ...SELDOM, key: pathWith(slices) });
}
