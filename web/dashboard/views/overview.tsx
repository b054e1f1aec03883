import type { VNode } from 'preact';
import type { Report } from '../generated/api';
import { Card, Failure, Loaded } from '../parts/card';
import { GroupTable } from '../parts/group-table';
import { Link } from '../parts/link';
import { Drops } from '../settings/drops';
import { Install } from '../settings/install';
import { pauseByVolume, useLive } from '../use-live';
import { useView } from '../view';
import { DemoHint } from './demo-hint';
import { Distribution } from './distribution';
import { Findings } from './findings';
import { Headline } from './headline';
import { Trend, useTrend } from './trend';
import { WaitingNow } from './waiting-now';

export function Overview(): VNode {
  const view = useView();
  // One report feeds the headline, the distribution and the countries, so they always agree.
  const live = useLive<Report>(view.report({ by: 'country', limit: '6', histogram: 'true' }), pauseByVolume);
  const before = useLive<Report>(view.report({ by: 'none', ...view.periodBefore }), 60_000);
  const trend = useTrend();
  if (live.error)
    return (
      <Card title="The report could not be read">
        <Failure message={live.error.message} />
      </Card>
    );
  if (live.data?.total.samples === 0) {
    return (
      <>
        <WaitingNow />
        {view.site.name === 'demo' && <DemoHint />}
        <Card
          title="No samples in this period"
          note={
            view.filters.length > 0
              ? 'None pass these filters. Take one out, or choose a longer period.'
              : undefined
          }
        >
          {view.filters.length === 0 && !view.site.simulated && <Install />}
        </Card>
        <Drops />
      </>
    );
  }
  return (
    <Loaded live={live}>
      {(report) => (
        <>
          <WaitingNow />
          <section class="card" aria-label="Headline">
            <Headline report={report} before={before.data?.total} />
            <Trend live={trend} />
          </section>
          <div class="pair">
            <Findings />
            <Distribution report={report} />
          </div>
          <Card title="Busiest countries" actions={<Link href={view.page('regions')}>All regions</Link>}>
            <GroupTable report={report} hrefOf={(key) => view.href({ where: view.narrowed(key) })} />
          </Card>
        </>
      )}
    </Loaded>
  );
}
