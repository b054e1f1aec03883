import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { SELDOM, useLive } from '../../data/use-live';
import type { Sample, SamplePage } from '../../generated/api';
import { Card, Empty, Loaded } from '../../parts/card';
import { Link, Tabs } from '../../parts/link';
import { NoTurns } from '../../parts/no-turns';
import { barColumn, type Column, metricColumn, Table } from '../../parts/table';
import { numberOf } from '../../parts/waterfall';
import { ALL_TIME, DAY_MS } from '../../state/period';
import { useView, type View } from '../../state/view';
import { hasId } from '../../words/filters';
import { counted } from '../../words/format';
import { metricName, moreIs } from '../../words/metrics';
import { formatTime, localIso, timeZone } from '../../words/times';
import { Turn } from './turn';
import { endingOf, hrefOfTurn, isLost, placeOf } from './words';

const PAGE = '50';
const LIVE = { pauseMs: 2_000 };
const PAUSED = { pauseMs: Number.POSITIVE_INFINITY };
const ENDINGS = { all: 'All', failed: 'Failed', left: 'Left or stopped' };
const OUTCOMES = new Map([
  ['failed', 'outcome:error'],
  ['left', 'outcome:abandoned,stopped'],
]);

export function Turns(): VNode {
  const id = useView().query.get('turn');
  return id ? <Turn id={id} /> : <List />;
}

function List(): VNode {
  const view = useView();
  const [isPaused, setPaused] = useState(false);
  const { metric, query, filters } = view;
  const order = query.get('order') ?? (query.get('view') === 'slowest' ? 'worst' : 'newest');
  const isLeastFirst = (order === 'worst') === (moreIs(metric) === 'better');
  const ending = query.get('ending') ?? 'all';
  const asked = {
    where: [...filters, OUTCOMES.get(ending) ?? []].flat(),
    limit: PAGE,
    after: query.get('after'),
    order: order === 'newest' ? null : `${metric}:${isLeastFirst ? 'asc' : 'desc'}`,
  };
  const canBeLive = order === 'newest' && !asked.after && !hasId(filters) && view.period.reachesNow;
  const inPeriod = useLive<SamplePage>(
    view.path('samples', asked),
    canBeLive ? (isPaused ? PAUSED : LIVE) : SELDOM,
  );
  // Whoever has an id does not know its time.
  const isElsewhere = hasId(filters) && inPeriod.data?.samples.length === 0;
  const ever = useLive<SamplePage>(isElsewhere && view.path('samples', { ...asked, ...ALL_TIME }), SELDOM);

  const [worst, best] = moreIs(metric) === 'neither' ? ['Most', 'Least'] : ['Slowest', 'Fastest'];
  const actions = (
    <>
      {canBeLive && (
        <button type="button" class={isPaused ? 'plain' : 'plain live'} onClick={() => setPaused(!isPaused)}>
          {isPaused ? 'Paused: go on' : 'Live: pause'}
        </button>
      )}
      <Tabs
        label="Ending"
        class="segments"
        names={ENDINGS}
        current={ending}
        hrefOf={(it) => view.href({ ending: it })}
      />
      <Tabs
        label="Order"
        class="segments"
        names={{ newest: 'Newest', worst, best }}
        current={order}
        hrefOf={(it) => view.href({ order: it })}
      />
    </>
  );
  return (
    <Card
      title="Turns"
      note={
        isElsewhere
          ? 'None is in this period, so all time is searched.'
          : order !== 'newest' && 'Those without the metric come last.'
      }
      actions={actions}
    >
      <Loaded live={isElsewhere ? ever : inPeriod}>
        {(page) =>
          page.samples.length > 0 ? (
            <Rows key={view.path('samples', asked)} {...page} />
          ) : isElsewhere ? (
            <Empty>No turn has that id.</Empty>
          ) : isHistory(view) ? (
            <Empty>
              Single turns are kept for {counted(view.site.retention_days, 'day')}. This period is history,
              which the other pages show.
            </Empty>
          ) : OUTCOMES.has(ending) ? (
            <Empty>No turn here ended that way.</Empty>
          ) : (
            <NoTurns />
          )
        }
      </Loaded>
    </Card>
  );
}

function isHistory({ site, period }: View): boolean {
  return !!site.history_days && period.endMs < Date.now() - site.retention_days * DAY_MS;
}

function Rows({ samples, next }: SamplePage): VNode {
  const view = useView();
  const { metric } = view;
  const firstSeen = useRef(new Set(samples.map(({ id }) => id)));
  const longest = Math.max(...samples.map((turn) => numberOf(turn, metric) ?? 0));
  const tagsOf = ({ tags = {} }: Sample): string =>
    Object.entries(tags)
      .map(([name, value]) => `${name}: ${value}`)
      .join(', ');
  const columns: Column<Sample>[] = [
    {
      title: 'Sent',
      unit: timeZone(),
      value: ({ time }) => localIso(time).replace('T', ' '),
      cell: (turn) => (
        <Link class="opens" href={hrefOfTurn(view, turn)}>
          {formatTime(turn.time, true)}
        </Link>
      ),
    },
    barColumn((turn) => numberOf(turn, metric), longest),
    metricColumn(metricName(metric), metric, (turn) => numberOf(turn, metric)),
    {
      ...metricColumn<Sample>('Whole turn', 'e2e_ms', ({ e2e_ms }) => e2e_ms),
      isHidden: metric === 'e2e_ms',
    },
    {
      title: 'Ending',
      look: 'text',
      value: endingOf,
      cell: (turn) => <span class={isLost(turn) ? 'worse' : 'quiet'}>{endingOf(turn)}</span>,
    },
    { title: 'Place', look: 'text', value: placeOf },
    {
      title: 'Model',
      look: 'text',
      value: ({ model }) => model,
      cell: ({ model }) => <span title={model}>{model?.split('/').at(-1)}</span>,
      isHidden: !samples.some(({ model }) => model),
    },
    {
      title: 'Tags',
      look: 'text',
      value: tagsOf,
      cell: (turn) => (
        <span class="quiet" title={tagsOf(turn)}>
          {Object.values(turn.tags ?? {}).join(' · ')}
        </span>
      ),
      isHidden: !samples.some(tagsOf),
    },
    { title: 'Id', value: ({ id }) => id, isHidden: true },
    { title: 'Trace', value: ({ trace_id }) => trace_id, isHidden: true },
  ];
  return (
    <Table
      label="Turns"
      columns={columns}
      rows={samples}
      keyOf={({ id }) => id}
      classOf={({ id }) => (firstSeen.current.has(id) ? undefined : 'fresh')}
      foot={
        <>
          {view.query.has('after') && <Link href={view.href({ after: null })}>First page</Link>}
          {next && <Link href={view.href({ after: next })}>Next page</Link>}
        </>
      }
    />
  );
}
