import type { VNode } from 'preact';
import { formatCount, formatRange, formatShare } from '../format';
import type { AfterWait, NextMessage as Answer } from '../generated/api';
import { Table } from '../parts/table';

function rangeOf({ from_ms, to_ms }: AfterWait): string {
  if (to_ms == null) return `${from_ms / 1000} s or more`;
  return from_ms === 0 ? `Under ${to_ms / 1000} s` : `${from_ms / 1000} to ${to_ms / 1000} s`;
}

export function NextMessage({ name, answer }: { name?: string; answer: Answer }): VNode {
  const rows = answer.waits
    .filter(({ chance }) => chance.value != null)
    .map((wait) => [
      rangeOf(wait),
      formatShare(wait.chance.value),
      formatRange(formatShare(wait.chance.low), formatShare(wait.chance.high)),
      formatCount(wait.turns),
    ]);
  return (
    <>
      <p>
        {name && <strong>{name}: </strong>}
        {answer.summary}
      </p>
      {rows.length > 0 && (
        <Table
          label={`Another message ${name ?? ''}`.trim()}
          header={['Wait for the final answer', 'Sent another', '95% interval', 'Turns']}
          rows={rows}
        />
      )}
    </>
  );
}
