import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Sample } from '../dashboard/generated/api';
import { numberOf, Waterfall } from '../dashboard/parts/waterfall';
import { valueName } from '../dashboard/words/dimensions';
import { formatDuration, formatValue } from '../dashboard/words/format';
import { metricName } from '../dashboard/words/metrics';

const OTHER_FIGURES = ['final_answer_ms', 'silence_ms', 'e2e_ms', 'tokens_per_s'];

export function Timing(): VNode {
  const [sample, setSample] = useState<Sample>();
  useEffect(() => {
    const show = (event: Event): void => setSample((event as CustomEvent<Sample>).detail);
    addEventListener('ttft:sample', show);
    return () => removeEventListener('ttft:sample', show);
  }, []);

  return (
    <section class="card stack" aria-label="Timing" aria-live="polite">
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
  const { ttft_ms: total, outcome, hidden, buffered } = sample;
  return (
    <>
      <div>
        <p class="headline">{total == null ? 'Nothing painted' : formatDuration(total)}</p>
        <p class="quiet">
          {total != null && 'From send to the first painted token. '}
          {valueName('outcome', outcome)}
          {hidden && ', in a hidden tab'}.
        </p>
      </div>
      {buffered && <p class="notice">The reply came in one lump, so something on its way does not stream.</p>}
      <Waterfall turn={sample} />
      <dl class="facts">
        {OTHER_FIGURES.filter((metric) => numberOf(sample, metric) != null).map((metric) => (
          <div key={metric}>
            <dt>{metricName(metric)}</dt>
            <dd>{formatValue(metric, numberOf(sample, metric))}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
