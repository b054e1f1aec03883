import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { formatValue } from '../dashboard/format';
import { METRICS, metricName } from '../dashboard/metrics';
import { type Span, spanName } from '../dashboard/parts/timeline';

type Sample = { outcome: string; hidden?: boolean; timeline?: Span[] } & Record<string, number | undefined>;

const OTHER_FIGURES = ['first_token_ms', 'final_answer_ms', 'silence_ms', 'e2e_ms', 'tokens_per_s'];

export function Timing(): VNode {
  const [sample, setSample] = useState<Sample>();
  useEffect(() => {
    const show = (event: Event): void => setSample((event as CustomEvent<Sample>).detail);
    addEventListener('ttft:sample', show);
    return () => removeEventListener('ttft:sample', show);
  }, []);

  return (
    <section class="card" aria-label="Timing" aria-live="polite">
      <h2>Your last turn</h2>
      {sample ? (
        <Figures sample={sample} />
      ) : (
        <p class="quiet">Send a message. Its timing shows here when the reply ends.</p>
      )}
    </section>
  );
}

function Figures({ sample }: { sample: Sample }): VNode {
  const { ttft_ms: total, outcome, hidden, timeline = [] } = sample;
  const measured = (metrics: string[]): string[] => metrics.filter((metric) => sample[metric] != null);
  const phases = measured(Object.keys(METRICS.Phases ?? {}));
  const share = (parts: string[]): string =>
    `${(100 * parts.reduce((sum, part) => sum + (sample[part] ?? 0), 0)) / (total ?? 1)}%`;
  const row = (metric: string, bar?: VNode): VNode => (
    <tr key={metric}>
      <th scope="row">{metricName(metric)}</th>
      <td class="track">{bar}</td>
      <td>{formatValue(metric, sample[metric])}</td>
    </tr>
  );
  const bar = (phase: string, at: number): VNode => (
    <div class="bar" style={{ marginLeft: share(phases.slice(0, at)), width: share([phase]) }} />
  );
  const ofTurn = (ms: number): string => `${(100 * ms) / (sample.e2e_ms ?? 1)}%`;
  const spanRow = (span: Span, at: number): VNode => (
    <tr key={at}>
      <th scope="row">{spanName(span)}</th>
      <td class="track">
        <div
          class="bar"
          style={{ marginLeft: ofTurn(span.start_ms), width: ofTurn(span.end_ms - span.start_ms) }}
        />
      </td>
      <td>{formatValue('e2e_ms', span.end_ms - span.start_ms)}</td>
    </tr>
  );
  return (
    <>
      <p class="headline">{total == null ? 'Nothing painted' : formatValue('ttft_ms', total)}</p>
      <div class="quiet">
        {total == null ? '' : 'from send to the first painted token; '}outcome: {outcome}
        {hidden && ', in a hidden tab'}
      </div>
      {total != null && (
        <table class="figures">
          <tbody>{phases.map((phase, at) => row(phase, bar(phase, at)))}</tbody>
        </table>
      )}
      <table class="figures" aria-label="Timeline">
        <tbody>{timeline.map(spanRow)}</tbody>
      </table>
      <table class="figures">
        <tbody>{measured(OTHER_FIGURES).map((metric) => row(metric))}</tbody>
      </table>
    </>
  );
}
