// One turn from send to end. The demo shows it too.

import { scaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import type { Sample } from '../generated/api';
import { formatDuration, tickFormat } from '../words/format';
import { metricName, PHASES, WAIT_PARTS } from '../words/metrics';

interface Step {
  name: string;
  start: number;
  end: number;
  /** Whether the user is kept waiting, and for what. */
  look: 'wait' | 'part' | 'work' | 'other';
}

const LOOKS = { wait: 'wait', reasoning: 'work', tool: 'work', answer: 'other' } as const;
const KINDS = { wait: 'Waiting', reasoning: 'Reasoning', tool: 'Tool', answer: 'Answer' };
/** A shorter rest is the time between the last token and the stream's close. */
const NOTABLE_REST = 0.02;

export function numberOf(turn: Sample, field: string): number | undefined {
  return turn[field as keyof Sample] as number | undefined;
}

function endToEnd(
  turn: Sample,
  fields: string[],
  from: number,
  lookOf: (field: string) => Step['look'],
): Step[] {
  let end = from;
  return fields.flatMap((field) => {
    const [start, length] = [end, numberOf(turn, field)];
    end += length ?? 0;
    return length ? [{ name: metricName(field), start, end, look: lookOf(field) }] : [];
  });
}

function stepsOf(turn: Sample): Step[] {
  const phases = endToEnd(turn, PHASES, 0, (phase) => (phase === 'wait_ms' ? 'wait' : 'other'));
  const steps = phases.flatMap((phase) =>
    phase.look === 'wait' ? [phase, ...endToEnd(turn, WAIT_PARTS, phase.start, () => 'part')] : [phase],
  );
  const spans = (turn.timeline ?? []).filter(
    ({ kind }, at) => at > 0 || kind !== 'wait' || phases.length === 0,
  );
  for (const { kind, name, start_ms: start, end_ms: end } of spans)
    steps.push({ name: name ? `${KINDS[kind]} ${name}` : KINDS[kind], start, end, look: LOOKS[kind] });

  const reached = (): number => Math.max(0, ...steps.map(({ end }) => end));
  const { ttft_ms: first, e2e_ms: end = 0, timeline } = turn;
  if (!timeline && first !== undefined && first - reached() > NOTABLE_REST * first)
    steps.push({ name: KINDS.wait, start: reached(), end: first, look: 'wait' });
  if (end - reached() > NOTABLE_REST * end) {
    const [name, look] =
      first === undefined ? ([KINDS.wait, 'wait'] as const) : (['Rest of the reply', 'other'] as const);
    steps.push({ name, start: reached(), end, look });
  }
  return steps;
}

export function Waterfall({ turn, label = 'Timeline' }: { turn: Sample; label?: string }): VNode {
  const steps = stepsOf(turn);
  const { ttft_ms: first, final_answer_ms: final, e2e_ms: end } = turn;
  const length = Math.max(first ?? 0, final ?? 0, end ?? 0, ...steps.map((step) => step.end));
  if (steps.length === 0) return <p class="empty">No time was measured in this turn.</p>;
  const x = scaleLinear([0, length], [0, 100]);
  const marks = Object.entries({
    ttft_ms: first,
    final_answer_ms: final === first ? undefined : final,
  }).flatMap(([metric, at]) => (at === undefined ? [] : [{ metric, at }]));
  return (
    <div class="waterfall">
      {marks.map(({ metric, at }) => (
        <div key={metric} class="marks">
          <span class={x(at) > 50 ? 'late' : undefined} style={{ left: `${x(at)}%` }}>
            {metricName(metric)} {formatDuration(at)}
          </span>
        </div>
      ))}
      <ol aria-label={label}>
        {steps.map(({ name, start, end, look }, at) => (
          <li key={at} class={look}>
            <span>{name}</span>
            <span class="track">
              <i style={{ left: `${x(start)}%`, width: `${x(end - start)}%` }} />
              {marks.map((mark) => (
                <u key={mark.metric} style={{ left: `${x(mark.at)}%` }} />
              ))}
            </span>
            <span>{formatDuration(end - start)}</span>
          </li>
        ))}
      </ol>
      <div class="ticks" aria-hidden="true">
        {x.ticks(4).map((tick) => (
          <span key={tick} style={{ left: `${x(tick)}%` }}>
            {tickFormat('e2e_ms', length)(tick)}
          </span>
        ))}
      </div>
    </div>
  );
}
