import type { VNode } from 'preact';
import { dimensionName, type Key, keyName } from '../dimensions';
import { formatCount, formatValue } from '../format';
import type { Group, Report } from '../generated/api';
import { isDuration, metricName } from '../metrics';
import { Card, CsvLink, Empty, Loaded } from '../parts/card';
import { options, Picker } from '../parts/form';
import { GroupTable, ordering, sureValue } from '../parts/group-table';
import { Link } from '../parts/link';
import { WorldMap } from '../parts/map';
import { ShadeLegend, Shades } from '../parts/shade';
import { Table } from '../parts/table';
import { pauseByVolume, useLive } from '../use-live';
import { go, useView } from '../view';

const LEVELS = ['continent', 'country', 'subdivision', 'city', 'network'];
const MATRIX_ROWS = 12;
const MATRIX_COLUMNS = 8;

export function Regions(): VNode {
  const view = useView();
  const level = LEVELS.find((name) => name === view.query.get('by')) ?? 'country';
  const percentile = view.query.get('p') ?? 'p50';
  const countries = useLive<Report>(view.report({ by: 'country' }), pauseByVolume);
  const table = { by: level, excess: String(isDuration(view.metric)), ...ordering(view) };
  const regions = useLive<Report>(view.report(table), pauseByVolume);
  const into = (from: string, key: Key): string =>
    view.href({ where: view.narrowed(key), by: LEVELS[LEVELS.indexOf(from) + 1] ?? from });

  const percentiles = (
    <Picker label="Percentile" value={percentile} onPick={(p) => go(view.href({ p }))}>
      {options({ p50: 'p50', p75: 'p75', p90: 'p90', p95: 'p95', p99: 'p99' }, percentile)}
    </Picker>
  );
  const levels = (
    <>
      <nav class="segments" aria-label="Level">
        {LEVELS.map((name) => (
          <Link key={name} href={view.href({ by: name })} current={name === level}>
            {dimensionName(name)}
          </Link>
        ))}
      </nav>
      <CsvLink path={view.report({ ...table, limit: '5000' })} />
    </>
  );
  return (
    <>
      <Card title={`${metricName(view.metric)} around the world`} actions={percentiles}>
        <Loaded live={countries}>
          {(report) => (
            <WorldMap
              report={report}
              percentile={percentile}
              onPick={(code) => go(into('country', { country: code }))}
            />
          )}
        </Loaded>
      </Card>
      <Card
        title="Regions"
        note="Excess wait is against turns of the same model, prompt size and cache elsewhere. Choose a row to look inside it."
        actions={levels}
      >
        <Loaded live={regions}>
          {(report) =>
            LEVELS.indexOf(level) > 1 && report.groups.length === 1 && !report.groups[0]?.key?.[level] ? (
              <Empty>
                These samples have no {level}. That takes an MMDB file (--geoip) or a CDN’s headers.
              </Empty>
            ) : (
              <GroupTable report={report} hrefOf={(key) => into(level, key)} />
            )
          }
        </Loaded>
      </Card>
      <Matrix level={level} percentile={percentile} />
    </>
  );
}

/** The names of a dimension's values, those with the most turns first. */
function busiest(groups: Group[], dimension: string, most: number): string[] {
  const turns = new Map<string, number>();
  for (const { key, samples } of groups)
    turns.set(keyName(dimension, key), (turns.get(keyName(dimension, key)) ?? 0) + samples);
  return [...turns]
    .sort((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([name]) => name);
}

function Matrix({ level, percentile }: { level: string; percentile: string }): VNode {
  const view = useView();
  const path = view.report({
    by: `${level},backend`,
    where: [...view.filters, 'backend!='],
    percentiles: percentile,
    limit: '1000',
  });
  const live = useLive<Report>(path);
  return (
    <Card
      title="User region against backend"
      note={`${percentile} for the busiest regions, and the turns that each backend served.`}
      actions={<CsvLink path={path} />}
    >
      <Loaded live={live}>
        {({ groups, metric }) => {
          if (groups.length === 0)
            return (
              <Empty>
                No turn names its backend. Send Server-Timing: backend;desc=… from the chat endpoint.
              </Empty>
            );
          const [regions, backends] = [
            busiest(groups, level, MATRIX_ROWS),
            busiest(groups, 'backend', MATRIX_COLUMNS),
          ];
          const shades = new Shades(
            groups
              .filter(({ key }) => regions.includes(keyName(level, key)))
              .map((group) => sureValue(group, percentile)),
          );
          const cell = (region: string, backend: string): VNode | string => {
            const group = groups.find(
              ({ key }) => keyName(level, key) === region && key?.backend === backend,
            );
            if (!group) return '–';
            return (
              <span class={`heat ${shades.classOf(sureValue(group, percentile))}`}>
                {formatValue(metric, group.percentiles[percentile]?.value)}{' '}
                <small>{formatCount(group.samples)} turns</small>
              </span>
            );
          };
          const rows = regions.map((region) => [region, ...backends.map((backend) => cell(region, backend))]);
          return (
            <>
              <Table label="Backends" header={[dimensionName(level), ...backends]} rows={rows} />
              <ShadeLegend shades={shades} metric={metric} />
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}
