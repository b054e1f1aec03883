import type { VNode } from 'preact';
import { useComparison, useFiring, useLatestTurn } from '../../data/questions';
import { BY_VOLUME, useLive } from '../../data/use-live';
import type { Report } from '../../generated/api';
import { Loaded } from '../../parts/card';
import { Link } from '../../parts/link';
import { NoTurns } from '../../parts/no-turns';
import { DAY_MS } from '../../state/period';
import { useView } from '../../state/view';
import { limitOf } from '../../words/figures';
import { formatShare } from '../../words/format';
import { plainly } from '../../words/messages';
import { isWait, typicalAndTail } from '../../words/metrics';
import { Drops } from '../setup/drops';
import { Setup } from '../setup/setup';
import { Busiest } from './busiest';
import { Findings } from './findings';
import { headline, troubleNow } from './sentence';
import { useSeries } from './series';
import { Tiles, WaitingNow } from './tiles';
import { Trend } from './trend';
import { FiringNow, useExplanation, Why } from './why';

export function Overview(): VNode {
  const view = useView();
  // The rest is asked for only once these figures are there, so that nothing holds them up.
  const live = useLive<Report>(
    view.report({ by: 'none', percentiles: typicalAndTail(view.metric) }),
    BY_VOLUME,
  );
  if (live.data?.total.samples) return <Figures report={live.data} />;
  if (live.data) return <Quiet />;
  return (
    <section class="card hero">
      <Loaded live={live}>{() => null}</Loaded>
    </section>
  );
}

function Quiet(): VNode {
  const { site } = useView();
  const isOldEnoughForHistory = !!site.history_days && Date.now() - Date.parse(site.created_at) > DAY_MS;
  const isNew = useLatestTurn().data === null && !isOldEnoughForHistory;
  return (
    <>
      <WaitingNow />
      {isNew ? (
        <Setup />
      ) : (
        <>
          <section class="card" aria-label="Headline">
            <NoTurns />
            <FiringNow />
          </section>
          <Drops />
        </>
      )}
    </>
  );
}

function remarksOn({ metric, total, exact, mixed_sample_rates }: Report): string[] {
  const unanswered = total.unanswered ?? 0;
  return [
    isWait(metric) &&
      unanswered > (total.gave_up ?? 0) &&
      `${formatShare(unanswered / total.samples)} gave up before the final answer.`,
    !exact && 'Percentiles are within 1%.',
    mixed_sample_rates && 'Sample rates differ, so some pages count for more.',
  ].flatMap((remark) => remark || []);
}

function Figures({ report }: { report: Report }): VNode {
  const view = useView();
  const { metric, total, objectives, unattributed, objective_problems = [], history_problems = [] } = report;
  const comparison = useComparison({ percentiles: typicalAndTail(metric) });
  const explanation = useExplanation(!!(comparison.data ?? comparison.error));
  const overTime = useSeries();
  const series = overTime.data?.total.series ?? [];
  const upToNow = view.period.reachesNow ? series.filter(({ time }) => Date.parse(time) <= Date.now()) : [];
  const firing = useFiring().data?.length ?? 0;
  // An alert is of now and of the whole site.
  const isWhole = view.period.reachesNow && view.filters.length === 0;
  const trouble = troubleNow(upToNow, explanation?.data, isWhole ? firing : 0);
  const against = comparison.data?.a.samples ? [`Compared with ${view.period.nameOfBefore}.`] : [];
  const isNew = !view.site.simulated && Date.now() - Date.parse(view.site.created_at) < DAY_MS;
  return (
    <>
      <WaitingNow />
      <section class="card hero" aria-label="Headline">
        <h2 class="sentence">
          {headline(metric, total, limitOf(objectives, metric, view.filters), trouble)}
        </h2>
        <FiringNow />
        {[...(unattributed ? [unattributed.summary] : []), ...objective_problems, ...history_problems].map(
          (problem) => (
            <p class="notice" key={problem}>
              {plainly(problem)}
            </p>
          ),
        )}
        <Tiles report={report} comparison={comparison.data} />
        <Trend whole={overTime} explanation={explanation?.data} />
        {explanation && <Why live={explanation} />}
        <p class="note">
          {[...against, ...remarksOn(report)].join(' ')}{' '}
          {(isNew || total.measured === 0) && (
            <Link href={view.page('setup')}>See what is still unmeasured.</Link>
          )}
        </p>
      </section>
      <Findings isWanted={!explanation || !!(explanation.data ?? explanation.error)} />
      <div class="pair">
        <Busiest title="Where" parameter="place" dimensions={['country', 'city', 'network', 'backend']} />
        <Busiest title="What" parameter="what" dimensions={['model', 'route', 'release', 'prompt_size']} />
      </div>
    </>
  );
}
