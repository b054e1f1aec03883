import type { VNode } from 'preact';
import { SELDOM, useLive } from '../../data/use-live';
import type { OneSample, Sample, Status } from '../../generated/api';
import { Copy } from '../../parts/action';
import { Card, Empty, Loaded } from '../../parts/card';
import { Link } from '../../parts/link';
import { numberOf, Waterfall } from '../../parts/waterfall';
import { iso, MINUTE_MS } from '../../state/period';
import { useView } from '../../state/view';
import { DIMENSIONS, dimensionName, valueName } from '../../words/dimensions';
import { spellFilter } from '../../words/filters';
import { formatDuration, formatValue } from '../../words/format';
import { METRIC_NAMES, metricName, PHASES, WAIT_PARTS } from '../../words/metrics';
import { formatTime } from '../../words/times';
import { endingOf, isLost, listOf, placeOf } from './words';

/** In a turn of so many times its first token, the phases are too thin to read. */
const LONG_TURN = 10;

export function Turn({ id }: { id: string }): VNode {
  const view = useView();
  const at = Date.parse(view.query.get('at') ?? '');
  const around = at ? `?from=${iso(at - MINUTE_MS)}&to=${iso(at + MINUTE_MS)}` : '';
  const live = useLive<OneSample>(view.route(`samples/${encodeURIComponent(id)}${around}`), SELDOM);
  const isUnknown = live.error?.status === 404 || live.error?.status === 400;
  return (
    <>
      <p class="back">
        <Link href={view.page('turns', listOf(view))}>← Turns</Link>
      </p>
      {isUnknown ? (
        <Empty>
          There is no such turn. It may have been deleted, or be older than this site keeps turns.
        </Empty>
      ) : (
        <Loaded live={live}>{({ sample }) => <Details turn={sample} />}</Loaded>
      )}
    </>
  );
}

function Details({ turn }: { turn: Sample }): VNode {
  const view = useView();
  const { name, trace_url: template } = view.site;
  const link = new URL(`?site=${name}&view=turns&turn=${turn.id}&at=${turn.time}`, location.href).href;
  const isSent = useLive<Status>('status', SELDOM).data?.sends_traces && !view.site.simulated;
  const traceId = turn.trace_id ?? (isSent ? turn.id : undefined);
  const trace = traceId && template?.replaceAll('{trace_id}', encodeURIComponent(traceId));
  const actions = (
    <>
      <Copy text={link}>Copy link</Copy>
      {trace && (
        <a class="button" href={trace} target="_blank" rel="noreferrer">
          Open trace ↗
        </a>
      )}
    </>
  );
  const ending = (
    <span
      class={isLost(turn) ? 'worse' : undefined}
    >{`${endingOf(turn)}${turn.e2e_ms === undefined ? '' : `, after ${formatDuration(turn.e2e_ms)}`}.`}</span>
  );
  const labels: [string, unknown][] = [
    ...Object.entries(turn.tags ?? {}).map(([tag, value]): [string, string] => [`tag.${tag}`, value]),
    ...[...Object.keys(DIMENSIONS), 'page', 'trace_id', 'id']
      .filter((field) => !METRIC_NAMES.includes(field))
      .map((field): [string, unknown] => [field, turn[field as keyof Sample]]),
  ];
  const isLong = !!turn.wait_ms && (turn.e2e_ms ?? 0) > LONG_TURN * (turn.ttft_ms ?? Infinity);
  const alike = (field: string, value: string): string =>
    view.page('turns', { where: spellFilter({ field, sign: ':', values: [value] }) });
  return (
    <>
      <Card
        title={[formatTime(turn.time, true), placeOf(turn), turn.model].filter(Boolean).join(' · ')}
        note={ending}
        actions={actions}
      >
        <Waterfall turn={turn} />
        {WAIT_PARTS.some((part) => numberOf(turn, part)) && (
          <p class="note">
            The server tells how long each part of the wait took, but not when, so they are drawn end to end.
          </p>
        )}
        {traceId && !template && (
          <p class="note">Give a trace URL in Settings to open its trace from here.</p>
        )}
      </Card>
      {isLong && (
        <Card title="Up to the first token">
          <Waterfall
            turn={{ ...turn, timeline: undefined, final_answer_ms: undefined, e2e_ms: undefined }}
            label="Phases"
          />
        </Card>
      )}
      <div class="pair">
        <Card title="Figures">
          <dl class="facts">
            {METRIC_NAMES.filter(
              (it) => numberOf(turn, it) !== undefined && ![...PHASES, ...WAIT_PARTS].includes(it),
            ).map((metric) => (
              <div key={metric}>
                <dt>{metricName(metric)}</dt>
                <dd>{formatValue(metric, numberOf(turn, metric))}</dd>
              </div>
            ))}
          </dl>
        </Card>
        <Card title="Labels" note="Choose one to see the turns that share it.">
          <dl class="facts">
            {labels
              .filter(([, value]) => value != null)
              .map(([field, value]) => (
                <div key={field}>
                  <dt>{dimensionName(field)}</dt>
                  <dd>
                    <Link href={alike(field, String(value))}>{valueName(field, String(value))}</Link>
                  </dd>
                </div>
              ))}
          </dl>
        </Card>
      </div>
    </>
  );
}
