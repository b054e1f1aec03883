import type { VNode } from 'preact';
import { BY_VOLUME, type Live, SELDOM, together, useLive } from '../../data/use-live';
import type { Report } from '../../generated/api';
import { Card, Loaded } from '../../parts/card';
import { GroupTable, grouped } from '../../parts/group-table';
import { Link, Tabs } from '../../parts/link';
import { go } from '../../state/address';
import { useView } from '../../state/view';
import { dimensionName, type Key, PLACES } from '../../words/dimensions';
import { readFilter, withGroup, without } from '../../words/filters';
import { lowered } from '../../words/format';
import { isDuration, metricName, percentileName, percentilesOf, tailOf } from '../../words/metrics';
import { Backends } from './backends';
import { WorldMap } from './map';
import { Shades } from './shades';

const ROWS = '50';

/** `by` names a level. `inside` asks for the first one beneath it that has data, or else that level itself. */
function useLevel(): Live<string> {
  const view = useView();
  const inside = PLACES.indexOf(view.query.get('inside') ?? '');
  const isBeneath = (at: number): boolean => inside >= 0 && at > inside;
  const pathOf = (level: string): string =>
    view.path('report', { by: 'none', percentiles: '50', where: [...view.filters, `${level}!=`] });
  // The list never changes, so the hooks keep their order.
  const lives = PLACES.map((level, at) => useLive<Report>(isBeneath(at) && pathOf(level), SELDOM));
  if (inside < 0) return { data: PLACES.find((level) => level === view.query.get('by')) ?? 'country' };
  const { data, error } = together(lives.filter((_, at) => isBeneath(at)));
  return { data: data && PLACES[inside + 1 + data.findIndex(({ total }) => total.samples > 0)], error };
}

export function Regions(): VNode {
  const view = useView();
  const { metric } = view;
  const percentile = percentilesOf(metric).find((it) => it === view.query.get('p')) ?? tailOf(metric);
  const level = useLevel();
  const anywhere = without(view.filters, PLACES);
  const world = useLive<Report>(
    view.report({ by: 'country', where: anywhere, percentiles: percentilesOf(metric).join() }),
    BY_VOLUME,
  );
  const shades = world.data?.groups.length ? new Shades(world.data, percentile, view.filters) : undefined;
  const chosen = view.filters.map(readFilter).find(({ field, sign }) => field === 'country' && sign === ':');
  const percentiles = Object.fromEntries(
    ['p50', tailOf(metric), percentile].map((it) => [it, percentileName(metric, it)]),
  );
  const pick = (country: string): void =>
    go(view.href({ where: withGroup(anywhere, { country }), inside: 'country', by: null }));
  // A level wider than the chosen place leaves that place.
  const hrefOfLevel = (by: string): string =>
    view.href({ by, inside: null, where: without(view.filters, PLACES.slice(PLACES.indexOf(by))) });
  const levels = Object.fromEntries(PLACES.map((it) => [it, dimensionName(it)]));
  return (
    <>
      {world.data?.groups.length !== 0 && (
        <Card
          title={`${metricName(metric)} around the world`}
          note={shades?.note}
          actions={
            <Tabs
              label="Percentile"
              class="segments"
              names={percentiles}
              current={percentile}
              hrefOf={(p) => view.href({ p })}
            />
          }
        >
          <Loaded live={world}>
            {() =>
              shades && (
                <>
                  <WorldMap
                    shades={shades}
                    chosen={chosen?.values.map((it) => it.toUpperCase())}
                    onPick={pick}
                  />
                  {shades.legend()}
                </>
              )
            }
          </Loaded>
        </Card>
      )}
      <Card
        title="Places"
        note={
          isDuration(metric) &&
          'Excess wait is against like turns of the other rows: the same model, prompt size and cache.'
        }
        actions={<Tabs label="Level" names={levels} current={level.data} hrefOf={hrefOfLevel} />}
      >
        <Loaded live={level}>{(by) => <Places level={by} />}</Loaded>
      </Card>
      {level.data && <Backends level={level.data} percentile={percentile} />}
    </>
  );
}

function Places({ level }: { level: string }): VNode {
  const view = useView();
  const hasExcess = isDuration(view.metric);
  const sort = view.query.get('sort') ?? (hasExcess ? '-excess' : '-turns');
  const asked = { ...grouped(view.metric, level, sort), excess: String(hasExcess) };
  const isWhole = view.query.has('all');
  const live = useLive<Report>(view.report({ ...asked, limit: isWhole ? '1000' : ROWS }), BY_VOLUME);
  const into = (key: Key): string =>
    view.href({ where: withGroup(view.filters, key), inside: level, by: null });
  return (
    <Loaded live={live}>
      {(report) => {
        const isUnknown = report.groups.length > 0 && report.groups.every(({ key }) => !key?.[level]);
        const isFinest = view.query.get('inside') === level && level !== 'network';
        const more = report.other && !isWhole && <Link href={view.href({ all: '1' })}>More places</Link>;
        return (
          <>
            {(isUnknown || isFinest) && (
              <p class="notice">
                These turns have no {isUnknown ? lowered(dimensionName(level)) : 'finer place'}. Regions,
                cities and networks need the collector to be started with <code>--geoip</code> or{' '}
                <code>--cdn</code>.
              </p>
            )}
            <GroupTable report={report} asked={asked} sort={sort} hrefOf={into} foot={more} />
          </>
        );
      }}
    </Loaded>
  );
}
