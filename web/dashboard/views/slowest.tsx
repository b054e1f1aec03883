import type { VNode } from 'preact';
import { dimensionName, valueName } from '../dimensions';
import { formatTime, formatValue } from '../format';
import type { Sample } from '../generated/api';
import { METRICS, metricName } from '../metrics';
import { Card, Empty, Loaded } from '../parts/card';
import { PHASES, PhaseBar, PhaseLegend, totalOf } from '../parts/phases';
import { Timeline } from '../parts/timeline';
import { useLive } from '../use-live';
import { useView } from '../view';

const SERVER_PARTS = Object.keys(METRICS['Parts of the wait'] ?? {});
const LABELS = [
  'outcome',
  'left_during',
  'route',
  'release',
  'backend',
  'cache',
  'connection',
  'inflight',
  'browser',
  'device',
  'network',
];

const timesOf = (sample: Sample) => (field: string) => sample[field as keyof Sample] as number | undefined;

export function Slowest(): VNode {
  const view = useView();
  const metric = view.duration;
  const live = useLive<{ samples: Sample[] }>(view.path('slowest', { metric }), 60_000);
  return (
    <Card
      title={`Slowest turns: ${metricName(metric).toLowerCase()}`}
      note="Open one to see where its time went."
      actions={<PhaseLegend />}
    >
      <Loaded live={live}>
        {({ samples }) => {
          const longest = Math.max(...samples.map((sample) => totalOf(timesOf(sample))));
          if (samples.length === 0) return <Empty />;
          return samples.map((sample, rank) => (
            <details class="turn" key={sample.id} open={rank === 0}>
              <summary>
                <strong>{formatValue(metric, timesOf(sample)(metric))}</strong>
                <span>
                  {valueName('country', sample.country as string | null)}
                  <small>{[formatTime(sample.time), sample.model].filter(Boolean).join(' · ')}</small>
                </span>
                <span>
                  <PhaseBar times={timesOf(sample)} longest={longest} />
                </span>
              </summary>
              <Waterfall sample={sample} />
            </details>
          ));
        }}
      </Loaded>
    </Card>
  );
}

function Waterfall({ sample }: { sample: Sample }): VNode {
  const { trace_url: template } = useView().site;
  const times = timesOf(sample);
  const percent = (ms: number): string => `${(100 * ms) / totalOf(times)}%`;
  const startOf = (phase: string): number =>
    totalOf((other) => (PHASES.indexOf(other) < PHASES.indexOf(phase) ? times(other) : 0));
  const present = (fields: string[]): string[] =>
    fields.filter((field) => sample[field as keyof Sample] != null);
  const facts = [
    ...present([...SERVER_PARTS, 'input_tokens']).map(
      (field) => `${metricName(field)} ${formatValue(field, times(field))}`,
    ),
    ...present(LABELS).map((field) => `${dimensionName(field)} ${sample[field as keyof Sample]}`),
  ];
  const trace = typeof sample.trace_id === 'string' ? sample.trace_id : undefined;
  return (
    <div class="waterfall">
      {sample.timeline && <p class="note">The whole turn</p>}
      <Timeline spans={sample.timeline ?? []} />
      {sample.timeline && present(PHASES).length > 0 && <p class="note">Up to the first token</p>}
      {present(PHASES).map((phase) => (
        <div key={phase}>
          <span>{metricName(phase)}</span>
          <span>
            <i
              class={phase}
              style={{ marginLeft: percent(startOf(phase)), width: percent(times(phase) ?? 0) }}
            />
          </span>
          <span>{formatValue(phase, times(phase))}</span>
        </div>
      ))}
      <p class="note">{facts.join(' · ')}</p>
      {trace && template && (
        <a
          href={template.replaceAll('{trace_id}', encodeURIComponent(trace))}
          target="_blank"
          rel="noreferrer"
        >
          Open its trace
        </a>
      )}
      {trace && !template && (
        <p class="note">Trace {trace}. Give a trace URL in Settings to make this a link.</p>
      )}
    </div>
  );
}
