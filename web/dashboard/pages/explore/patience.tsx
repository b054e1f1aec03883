import type { VNode } from 'preact';
import { linearAxis, shareAxis } from '../../charts/axes';
import { Band, Legend, Line } from '../../charts/marks';
import { Plot, Tip } from '../../charts/plot';
import { SELDOM, together, useLive } from '../../data/use-live';
import type { AfterWait, Patience as Answer, Estimate } from '../../generated/api';
import { Card, Loaded } from '../../parts/card';
import { barColumn, type Column, countColumn, shareColumn, Table } from '../../parts/table';
import { useView } from '../../state/view';
import { filterName } from '../../words/filters';
import { formatRange, formatShare, lowered } from '../../words/format';
import { plainly } from '../../words/messages';
import { metricName } from '../../words/metrics';
import { Slices } from './slices';

type Curve = Answer & { name: string; look: string };

function intervalOf({ value, low, high }: Estimate = {}): string {
  return value == null ? '' : formatRange(formatShare(low), formatShare(high));
}

function estimateColumns<Row>(title: string, estimate: (row: Row) => Estimate | undefined): Column<Row>[] {
  const part = (name: string, key: keyof Estimate): Column<Row> =>
    shareColumn(name, (row) => estimate(row)?.[key]);
  const cell = (row: Row): VNode => (
    <span title={`95% interval: ${intervalOf(estimate(row))}`}>{formatShare(estimate(row)?.value)}</span>
  );
  return [
    { ...part(title, 'value'), cell },
    { ...part('Interval from', 'low'), isHidden: true },
    { ...part('Interval to', 'high'), isHidden: true },
  ];
}

export function Patience(): VNode {
  const view = useView();
  const [a = [], b = []] = ['a', 'b'].map((name) => view.query.getAll(name));
  const pathOf = (filters: string[]): string =>
    view.path('patience', { metric: view.wait, where: [...view.filters, ...filters] });
  const lives = [useLive<Answer>(pathOf(a), SELDOM), useLive<Answer>(b.length > 0 && pathOf(b), SELDOM)];
  const live = together(b.length > 0 ? lives : lives.slice(0, 1));
  const curves = (live.data ?? []).map(
    (answer, at): Curve => ({
      ...answer,
      name: [a, b][at]?.map(filterName).join(', ') || 'All turns',
      look: b.length > 0 ? `series-${at}` : 'typical',
    }),
  );
  const said = ({ name }: Curve, summary = ''): VNode => (
    <p key={name}>
      {curves.length > 1 && <strong>{name}: </strong>}
      {plainly(summary)}
    </p>
  );
  return (
    <>
      <Card
        title="How long people will wait"
        note={`The share who would have left by each second, had the wait for the ${lowered(metricName(view.wait))} gone on.`}
      >
        <Slices />
        <Loaded live={live}>
          {() => (
            <>
              {curves.map((curve) => said(curve, curve.summary))}
              {curves.some(({ too_few }) => !too_few) && <Curves curves={curves} />}
            </>
          )}
        </Loaded>
      </Card>
      {live.data && (
        <Card
          title="What slowness costs"
          note="The chance that someone sends another message on the same page."
        >
          {curves.map((curve) => (
            <div class="stack" key={curve.look}>
              {said(curve, curve.next_message.summary)}
              <NextMessage curve={curve} />
            </div>
          ))}
        </Card>
      )}
    </>
  );
}

function Curves({ curves }: { curves: Curve[] }): VNode {
  const seconds = Array.from(
    { length: Math.max(...curves.map(({ points }) => points.length)) },
    (_, second) => second,
  );
  const sharesOf = ({ points }: Curve, key: keyof Estimate): (number | null | undefined)[] =>
    seconds.map((second) => (points[second]?.given_up.value == null ? null : points[second]?.given_up[key]));
  const most = Math.max(
    0.01,
    ...curves.flatMap((curve) => sharesOf(curve, 'value').map((share) => share ?? 0)),
  );
  const tip = (second: number): VNode => (
    <Tip
      title={`Gone after ${second} s`}
      rows={curves.map(({ name, points }) => [
        name,
        formatShare(points[second]?.given_up.value),
        intervalOf(points[second]?.given_up),
      ])}
    />
  );
  const columns = curves.flatMap(({ name, points }) => [
    ...estimateColumns<number>(`${name}: gone`, (second) => points[second]?.given_up),
    countColumn<number>(
      curves.length > 1 ? `${name}: still waiting` : 'Still waiting',
      (second) => points[second]?.still_waiting ?? 0,
    ),
  ]);
  return (
    <>
      <Plot
        label="The share given up by each second of waiting."
        xAxis={linearAxis(0, 1.02 * (seconds.length - 1), (second) => `${second} s`)}
        yAxis={shareAxis(Math.min(1, 1.2 * most))}
        stops={seconds}
        tip={tip}
      >
        {(frame) =>
          curves.map((curve) => (
            <g key={curve.look}>
              <Band
                frame={frame}
                xs={seconds}
                ys={sharesOf(curve, 'low')}
                others={sharesOf(curve, 'high')}
                look={curve.look}
              />
              <Line frame={frame} xs={seconds} ys={sharesOf(curve, 'value')} look={curve.look} />
            </g>
          ))
        }
      </Plot>
      <div class="chart-foot">
        <Legend names={curves.map(({ look, name }) => [look, name])} />
        <p class="note">Bands are 95% intervals.</p>
      </div>
      <details>
        <summary>Figures</summary>
        <Table<number>
          label="Patience"
          columns={[{ title: 'Waited', unit: 's', value: (it) => it, cell: (it) => `${it} s` }, ...columns]}
          rows={seconds}
        />
      </details>
    </>
  );
}

function rangeOf({ from_ms, to_ms }: AfterWait): string {
  if (to_ms == null) return `${from_ms / 1000} s or more`;
  return from_ms === 0 ? `Under ${to_ms / 1000} s` : `${from_ms / 1000} to ${to_ms / 1000} s`;
}

function NextMessage({ curve: { name, next_message } }: { curve: Curve }): VNode | null {
  const rows = next_message.waits.filter(({ chance }) => chance.value != null);
  if (rows.length === 0) return null;
  return (
    <Table<AfterWait>
      label={`Another message, ${name}`}
      columns={[
        { title: 'Wait for the final answer', value: rangeOf },
        barColumn(({ chance }) => chance.value, 1),
        ...estimateColumns<AfterWait>('Sent another', ({ chance }) => chance),
        countColumn('Turns', ({ turns }) => turns),
      ]}
      rows={rows}
    />
  );
}
