import { metricName, WAIT_PARTS } from '../../words/metrics';

/** Each by its name on the page, with the parts of the wait after the wait. */
export function inOrder<T>(phases: Record<string, T>, parts: Record<string, T>): [string, T][] {
  const named = (all: Record<string, T>, prefix: string, keeps: (name: string) => boolean): [string, T][] =>
    Object.entries(all).flatMap(([name, value]) => (keeps(name) ? [[prefix + metricName(name), value]] : []));
  return [
    ...named(phases, '', (phase) => phase !== 'render_ms'),
    ...named(parts, 'Wait: ', (part) => WAIT_PARTS.includes(part)),
    ...named(phases, '', (phase) => phase === 'render_ms'),
    ...named(parts, '', (part) => !WAIT_PARTS.includes(part)),
  ];
}
