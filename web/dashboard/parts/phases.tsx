import type { VNode } from 'preact';
import { formatValue } from '../format';
import { METRICS, metricName } from '../metrics';

export const PHASES = Object.keys(METRICS.Phases ?? {});

type Times = (phase: string) => number | null | undefined;

export function totalOf(times: Times): number {
  return PHASES.reduce((sum, phase) => sum + (times(phase) ?? 0), 0);
}

/** Each by its name on the page, with the parts of the wait after the wait. */
export function inOrder<T>(phases: Record<string, T>, parts: Record<string, T>): [string, T][] {
  const isOfWait = (part: string): boolean => part in (METRICS['Parts of the wait'] ?? {});
  const named = (all: Record<string, T>, prefix: string, keeps: (name: string) => boolean): [string, T][] =>
    Object.entries(all).flatMap(([name, value]) => (keeps(name) ? [[prefix + metricName(name), value]] : []));
  return [
    ...named(phases, '', (phase) => phase !== 'render_ms'),
    ...named(parts, 'Wait: ', isOfWait),
    ...named(phases, '', (phase) => phase === 'render_ms'),
    ...named(parts, '', (part) => !isOfWait(part)),
  ];
}

/** The phases in order, as a share of `longest`. Gaps part them, so they do not rely on colour. */
export function PhaseBar({ times, longest }: { times: Times; longest: number }): VNode | null {
  const present = PHASES.filter((phase) => times(phase));
  if (present.length === 0) return null;
  const words = present.map((phase) => `${metricName(phase)} ${formatValue(phase, times(phase))}`).join(', ');
  return (
    <div
      class="stack"
      role="img"
      aria-label={words}
      title={words}
      style={{ width: `${(100 * totalOf(times)) / longest}%` }}
    >
      {present.map((phase) => (
        <i key={phase} class={phase} style={{ flexGrow: times(phase) ?? 0 }} />
      ))}
    </div>
  );
}

export function PhaseLegend(): VNode {
  return (
    <ul class="legend">
      {PHASES.map((phase) => (
        <li key={phase}>
          <i class={phase} /> {metricName(phase)}
        </li>
      ))}
    </ul>
  );
}
