import type { VNode } from 'preact';
import { BY_VOLUME, useLive } from '../../data/use-live';
import type { Report } from '../../generated/api';
import { Card, Loaded } from '../../parts/card';
import { GroupTable, grouped, usualSort } from '../../parts/group-table';
import { Link, Tabs } from '../../parts/link';
import { useView } from '../../state/view';
import { dimensionName, PLACES } from '../../words/dimensions';
import { withGroup } from '../../words/filters';

const ROWS = '6';

/** The busiest values of a dimension. `parameter` holds in the URL which one. */
export function Busiest({
  title,
  parameter,
  dimensions,
}: {
  title: string;
  parameter: string;
  dimensions: string[];
}): VNode {
  const view = useView();
  const by = dimensions.find((it) => it === view.query.get(parameter)) ?? dimensions[0] ?? '';
  const sort = usualSort(by);
  const asked = grouped(view.metric, by, sort);
  const live = useLive<Report>(view.report({ ...asked, limit: ROWS }), BY_VOLUME);
  const names = Object.fromEntries(dimensions.map((it) => [it, dimensionName(it)]));
  const all = <Link href={view.page(PLACES.includes(by) ? 'regions' : 'explore', { by })}>See all</Link>;
  return (
    <Card
      title={title}
      actions={
        <Tabs label={title} names={names} current={by} hrefOf={(it) => view.href({ [parameter]: it })} />
      }
    >
      <Loaded live={live}>
        {(report) => (
          <GroupTable
            isBrief
            report={report}
            asked={asked}
            sort={sort}
            hrefOf={(key) => view.href({ where: withGroup(view.filters, key) })}
            foot={all}
          />
        )}
      </Loaded>
    </Card>
  );
}
