import type { VNode } from 'preact';
import { Along } from '../../charts/along';
import { useLive } from '../../data/use-live';
import type { Group, Report } from '../../generated/api';
import { Card, Empty, Loaded } from '../../parts/card';
import { Link } from '../../parts/link';
import { useView } from '../../state/view';
import { isFew } from '../../words/figures';
import { formatCount, formatValue } from '../../words/format';
import { typicalAndTail } from '../../words/metrics';

type Band = Group & { tokens: number };

/** The least-squares slope through the bands' medians, each weighted by its turns. */
function slope(bands: Band[]): number {
  const sum = (term: (band: Band) => number): number =>
    bands.reduce((total, band) => total + band.measured * term(band), 0);
  const centre = sum(({ tokens }) => tokens) / sum(() => 1);
  return (
    sum(({ tokens, percentiles }) => (tokens - centre) * (percentiles.p50?.value ?? 0)) /
    sum(({ tokens }) => (tokens - centre) ** 2)
  );
}

/** A slope is given only if the medians of the shortest and of some longer prompts differ its way beyond chance. */
function verdict(metric: string, bands: Band[]): string {
  const perThousand = 1000 * slope(bands);
  const [shortest, ...longer] = bands.map(({ percentiles }) => percentiles.p50);
  const isSure = longer.some((median) => {
    const [lower, upper] = perThousand < 0 ? [median, shortest] : [shortest, median];
    return lower?.high != null && upper?.low != null && lower.high < upper.low;
  });
  return isSure
    ? `The median ${perThousand < 0 ? 'falls' : 'rises'} by ${formatValue(metric, Math.abs(perThousand))} for each 1,000 input tokens.`
    : 'The medians differ by no more than chance could make them.';
}

export function PromptSize(): VNode {
  const view = useView();
  const path = view.report({ by: 'prompt_size', percentiles: typicalAndTail(view.metric) });
  const live = useLive<Report>(path);
  const sizesBy = (metric: string): string => view.report({ by: 'prompt_size', metric, percentiles: '50' });
  // An agent's input tokens count its prompt once for each step, but earlier probes tell nothing else.
  const firsts = useLive<Report>(sizesBy('context_tokens'));
  const wholes = useLive<Report>(firsts.data?.total.measured === 0 ? sizesBy('input_tokens') : undefined);
  const sizes = firsts.data?.total.measured === 0 ? wholes : firsts;
  const bands = (live.data?.groups ?? [])
    .flatMap((group): Band[] => {
      const tokens = sizes.data?.groups.find(({ key }) => key?.prompt_size === group.key?.prompt_size)
        ?.percentiles.p50?.value;
      return tokens == null || isFew(group) ? [] : [{ ...group, tokens }];
    })
    .sort((a, b) => a.tokens - b.tokens);

  const note = bands.length > 1 && verdict(view.metric, bands);
  return (
    <Card
      title="Against prompt size"
      note={note}
      actions={<Link href={view.href({ by: 'prompt_size', sort: null })}>As a table</Link>}
    >
      <Loaded live={sizes.data ? live : sizes}>
        {({ metric }) =>
          bands.length < 2 ? (
            <Empty>This needs prompts of different sizes, and their token counts from the stream.</Empty>
          ) : (
            <Along
              metric={metric}
              xs={bands.map(({ tokens }) => tokens)}
              points={bands}
              xName="Input tokens"
              formatX={formatCount}
            />
          )
        }
      </Loaded>
    </Card>
  );
}
