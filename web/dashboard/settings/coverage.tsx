import type { VNode } from 'preact';
import type { Sample } from '../generated/api';
import { Card, Empty, Loaded } from '../parts/card';
import { Table } from '../parts/table';
import { useLive } from '../use-live';
import { useView } from '../view';

/** A field, what it is good for, and how to get it. */
const FIELDS: [string, string, string][] = [
  [
    'ttft_ms',
    'Every figure of the first token',
    'The reply’s text was not found on the page. Name its element with data-target.',
  ],
  ['release', 'Marks and compares releases', 'Add data-release to the tag.'],
  ['model', 'Compares models', 'Send Server-Timing: model;desc=…, or call ttft.label({ model }).'],
  ['protocol', 'DNS, connect and TLS times', 'Send Timing-Allow-Origin from the chat endpoint.'],
  [
    'input_tokens',
    'Prompt size and tokens a second',
    'Put usage in the stream. With OpenAI, set stream_options.include_usage.',
  ],
  [
    'transit_ms',
    'What distance costs',
    'Send Server-Timing: headers;dur=…, the server’s time to its headers.',
  ],
  [
    'queue_ms',
    'Queueing against model time',
    'Send Server-Timing: queue;dur=…, and retrieval or prefill likewise.',
  ],
  ['backend', 'Regions against backends', 'Send Server-Timing: backend;desc=….'],
  ['inflight', 'The real load curve', 'Send Server-Timing: inflight;desc=….'],
  ['cache', 'Hits against misses', 'Send Server-Timing: cache;desc=miss, prefix or semantic.'],
  ['feedback_ms', 'The first sign of work', 'Name its element with data-feedback.'],
  ['trace_id', 'Links to traces', 'Send a traceparent header with the request.'],
  ['city', 'Cities and networks', 'Start the collector with --geoip or --cdn.'],
];

export function Coverage(): VNode {
  const live = useLive<{ samples: Sample[] }>(
    `sites/${useView().site.name}/samples?limit=200&where=outcome:ok`,
    3_000,
  );
  return (
    <Card title="What your samples hold" note="Of the latest 200 completed turns.">
      <Loaded live={live}>
        {({ samples }) => {
          if (samples.length === 0) return <Empty>This fills in once a turn has completed.</Empty>;
          const rows = FIELDS.map(([field, use, fix]) => {
            const share =
              samples.filter((sample) => sample[field as keyof Sample] != null).length / samples.length;
            return [
              <code key="field">{field}</code>,
              share > 0 ? `${Math.round(100 * share)}%` : 'missing',
              use,
              share > 0.5 ? '✓' : fix,
            ];
          });
          return (
            <Table prose label="Fields" header={['Field', 'Filled', 'Gives', 'To fill it']} rows={rows} />
          );
        }}
      </Loaded>
    </Card>
  );
}
