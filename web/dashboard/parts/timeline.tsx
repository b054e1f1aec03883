import type { VNode } from 'preact';
import { formatValue } from '../format';
import type { Sample } from '../generated/api';

export type Span = NonNullable<Sample['timeline']>[number];

const KINDS: Record<string, string> = {
  wait: 'Waiting',
  reasoning: 'Reasoning',
  tool: 'Tool',
  answer: 'Answer',
};

export function spanName({ kind, name }: Span): string {
  return [KINDS[kind], name].filter(Boolean).join(' ');
}

/** Rows of a waterfall. */
export function Timeline({ spans }: { spans: Span[] }): VNode {
  const percent = (ms: number): string => `${(100 * ms) / Math.max(...spans.map((span) => span.end_ms))}%`;
  return (
    <>
      {spans.map((span, at) => (
        <div key={at}>
          <span>{spanName(span)}</span>
          <span>
            <i
              class={`span-${span.kind}`}
              style={{ marginLeft: percent(span.start_ms), width: percent(span.end_ms - span.start_ms) }}
            />
          </span>
          <span>{formatValue('e2e_ms', span.end_ms - span.start_ms)}</span>
        </div>
      ))}
    </>
  );
}
