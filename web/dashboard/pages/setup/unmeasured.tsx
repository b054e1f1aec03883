import type { VNode } from 'preact';
import { useLive } from '../../data/use-live';
import type { Sample, SamplePage } from '../../generated/api';
import { Card, Loaded } from '../../parts/card';
import { useView } from '../../state/view';
import { counted, listed, lowered } from '../../words/format';

const TURNS = 200;

/** A field, what it is good for, and how to get it. Backticks mark code. */
const WANTED: [keyof Sample, string, string][] = [
  [
    'ttft_ms',
    'The first token',
    'The reply’s text was not found on the page. Name its element with `data-target` on the tag.',
  ],
  ['release', 'Releases', 'Add `data-release="1.4"` to the tag, or `release` to `init()`.'],
  [
    'model',
    'The model',
    'Send `Server-Timing: model;desc=NAME` from the chat endpoint, or call `ttft.label({ model })`.',
  ],
  [
    'protocol',
    'The handshake’s times',
    'Send `Timing-Allow-Origin` from the chat endpoint. A WebSocket never shows them.',
  ],
  [
    'input_tokens',
    'Token counts and pace',
    'Put usage in the stream. With OpenAI, set `stream_options.include_usage`.',
  ],
  [
    'transit_ms',
    'What distance costs',
    'Send `Server-Timing: headers;dur=MS`, the server’s time until its headers.',
  ],
  [
    'queue_ms',
    'The parts of the wait',
    'Send `Server-Timing: queue;dur=MS`, and `retrieval` or `prefill` likewise.',
  ],
  ['backend', 'The backend', 'Send `Server-Timing: backend;desc=NAME`.'],
  ['inflight', 'The server’s load', 'Send `Server-Timing: inflight;desc=N`.'],
  ['cache', 'Cache hits', 'Send `Server-Timing: cache;desc=miss`, or `prefix` or `semantic`.'],
  ['feedback_ms', 'The first sign of work', 'Name its element with `data-feedback` on the tag.'],
  [
    'trace_id',
    'Links to traces',
    'Add `data-traceparent` to the tag, or send a `traceparent` header with the chat request.',
  ],
  ['city', 'Cities and networks', 'Start the collector with `--geoip` or `--cdn`.'],
];

export function Unmeasured(): VNode {
  const live = useLive<SamplePage>(useView().route(`samples?limit=${TURNS}&where=outcome:ok`), {
    pauseMs: 3_000,
  });
  const samples = live.data?.samples ?? [];
  const shareOf = (field: keyof Sample): number =>
    samples.filter((turn) => turn[field] != null).length / samples.length;
  const measured = WANTED.filter(([field]) => shareOf(field) > 0.5).map(([, name]) => lowered(name));
  const missing = WANTED.filter(([field]) => shareOf(field) <= 0.5);
  const note =
    samples.length > 0 && `Going by ${counted(samples.length, 'completed turn')}. All of it is optional.`;
  return (
    <Card title="3. What is still unmeasured" note={note}>
      <Loaded live={live}>
        {() =>
          samples.length === 0 ? (
            <p class="quiet">This fills in once a turn has completed.</p>
          ) : (
            <>
              <dl class="advice">
                {missing.map(([field, name, how]) => (
                  <div key={field}>
                    <dt>
                      {name}{' '}
                      {shareOf(field) > 0 && (
                        <span class="note">in only {Math.ceil(100 * shareOf(field))}%</span>
                      )}
                    </dt>
                    <dd>
                      {how.split('`').map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}
                    </dd>
                  </div>
                ))}
              </dl>
              {measured.length > 0 && <p class="better">✓ Measured: {listed(measured)}.</p>}
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
