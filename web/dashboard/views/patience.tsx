import type { VNode } from 'preact';
import { formatCount, formatRange, formatShare } from '../format';
import type { Patience as Answer } from '../generated/api';
import { metricName } from '../metrics';
import { Card, Loaded } from '../parts/card';
import { Chart } from '../parts/chart';
import { filterName, Slices } from '../parts/slices';
import { Table } from '../parts/table';
import { useLive } from '../use-live';
import { useView } from '../view';
import { NextMessage } from './next-message';

type Curve = Answer & { name: string };

const METHOD =
  'The share of people who would have left by each second, had the wait gone on. Served and failed turns count only for as long as they waited.';

export function Patience(): VNode {
  const view = useView();
  const [a = [], b = []] = ['a', 'b'].map((name) => view.query.getAll(name));
  const pathOf = (filters: string[]): string =>
    view.path('patience', { metric: view.wait, where: [...view.filters, ...filters] });
  const first = useLive<Answer>(pathOf(a), 60_000);
  const second = useLive<Answer>(b.length > 0 ? pathOf(b) : undefined, 60_000);
  const named = (answer: Answer | undefined, filters: string[]): Curve[] =>
    answer ? [{ ...answer, name: filters.map(filterName).join(', ') || 'All turns' }] : [];
  const [live, curves] = [second.error ? second : first, [...named(first.data, a), ...named(second.data, b)]];
  return (
    <>
      <Card title="How long people will wait" note={`${metricName(view.wait)}. ${METHOD}`}>
        <Slices />
        <Loaded live={live}>{() => <Curves curves={curves} />}</Loaded>
      </Card>
      {!live.error && (
        <Card
          title="What slowness costs"
          note="The chance that someone sends another message on the same page."
        >
          <Loaded live={live}>
            {() =>
              curves.map(({ name, next_message }) => (
                <NextMessage key={name} name={curves.length > 1 ? name : undefined} answer={next_message} />
              ))
            }
          </Loaded>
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
  const verdicts = curves.map(({ name, summary }) => (
    <p key={name}>{curves.length > 1 ? `${name}: ${summary}` : summary}</p>
  ));
  if (curves.every(({ too_few }) => too_few)) return <>{verdicts}</>;
  const cell = ({ points }: Curve, second: number): string => {
    const { given_up, still_waiting } = points[second] ?? {};
    return given_up
      ? `${formatShare(given_up.value)} (${formatRange(formatShare(given_up.low), formatShare(given_up.high))}), ${formatCount(still_waiting ?? 0)} waiting`
      : '–';
  };
  return (
    <>
      {verdicts}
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
