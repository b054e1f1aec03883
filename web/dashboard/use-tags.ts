import type { Tags } from './generated/api';
import { useLive } from './use-live';
import { useView } from './view';

/** The period's tags as dimensions, with their names on the page. */
export function useTagDimensions(): Record<string, string> {
  const { data } = useLive<Tags>(useView().path('tags', { limit: '1', where: null }), 300_000);
  return Object.fromEntries((data?.tags ?? []).map(({ name }) => [`tag.${name}`, `Tag: ${name}`]));
}
