import type { VNode } from 'preact';
import { formatCount, formatShare } from '../format';
import type { Patience as Answer } from '../generated/api';
import { Card, Empty, Loaded } from '../parts/card';
import { Chart } from '../parts/chart';
import { filterName, Slices } from '../parts/slices';
import { Table } from '../parts/table';
import { useLive } from '../use-live';
import { useView } from '../view';

type Curve = Answer & { name: string };

const METHOD =
  'The share of people who would have left by each second, had no token come. Served and failed turns count only for as long as they waited.';

export function Patience(): VNode {
  const view = useView();
  const [a = [], b = []] = ['a', 'b'].map((name) => view.query.getAll(name));
  const pathOf = (filters: string[]): string =>
    view.path('patience', { where: [...view.filters, ...filters] });
  const first = useLive<Answer>(pathOf(a), 60_000);
  const second = useLive<Answer>(b.length > 0 ? pathOf(b) : undefined, 60_000);
  const named = (answer: Answer | undefined, filters: string[]): Curve[] =>
    answer ? [{ ...answer, name: filters.map(filterName).join(', ') || 'All turns' }] : [];
  return (
    <Card title="How long people will wait" note={METHOD}>
      <Slices />
      <Loaded live={second.error ? second : first}>
        {() => <Curves curves={[...named(first.data, a), ...named(second.data, b)]} />}
      </Loaded>
    </Card>
  );
}

function inWords({ name, points, abandoned, turns }: Curve): string {
  const by = (share: number): number | undefined =>
    points.find(({ given_up }) => (given_up.value ?? 0) >= share)?.seconds;
  const [tenth, half] = [by(0.1), by(0.5)];
  const when = tenth
    ? `about one in ten gives up within ${tenth} s${half ? `, and about half within ${half} s` : ''}.`
    : `fewer than one in ten give up within ${points.at(-1)?.seconds} s.`;
  return `${name}: ${when} ${formatCount(abandoned)} of ${formatCount(turns)} turns were given up.`;
}

function Curves({ curves }: { curves: Curve[] }): VNode {
  const seconds = Array.from(
    { length: Math.max(...curves.map(({ points }) => points.length)) },
    (_, second) => second,
  );
  if (seconds.length < 2) return <Empty>Too few turns to draw this yet.</Empty>;
  const cell = ({ points }: Curve, second: number): string => {
    const { given_up, still_waiting } = points[second] ?? {};
    return given_up
      ? `${formatShare(given_up.value)} (${formatShare(given_up.low)} to ${formatShare(given_up.high)}), ${formatCount(still_waiting ?? 0)} waiting`
      : '–';
  };
  return (
    <>
      {curves.map((curve) => (
        <p key={curve.name}>{inWords(curve)}</p>
      ))}
      <Chart
        label="The share given up by each second of waiting"
        xs={seconds}
        x={{ name: 'Waited', format: (second) => `${second} s`, whole: true }}
        lines={curves.map(({ name, points }) => ({ name, points: points.map(({ given_up }) => given_up) }))}
        format={formatShare}
      />
      <details>
        <summary>Figures</summary>
        <Table
          label="Patience"
          header={['Waited', ...curves.map(({ name }) => name)]}
          rows={seconds.map((second) => [`${second} s`, ...curves.map((curve) => cell(curve, second))])}
        />
      </details>
    </>
  );
}
