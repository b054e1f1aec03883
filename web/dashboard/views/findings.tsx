import type { VNode } from 'preact';
import { formatSeconds } from '../format';
import type { Insights } from '../generated/api';
import { Card, Empty, Loaded } from '../parts/card';
import { Link } from '../parts/link';
import { useLive } from '../use-live';
import { useView } from '../view';

export function Findings(): VNode {
  const view = useView();
  const live = useLive<Insights>(view.path('insights', { metric: view.wait }), 60_000);
  return (
    <Card title="What to fix first">
      <Loaded live={live}>
        {({ findings, too_few }) =>
          findings.length === 0 ? (
            <Empty>{too_few ? 'Findings need about 200 turns in the period.' : 'Nothing stands out.'}</Empty>
          ) : (
            <ol class="findings">
              {findings.map(({ sentence, evidence, seconds_lost, link }) => (
                <li key={sentence + link}>
                  <Link href={link}>{sentence}</Link>
                  <p class="note">
                    {evidence} {seconds_lost > 0 && `About ${formatSeconds(seconds_lost)} of waiting.`}
                  </p>
                </li>
              ))}
            </ol>
          )
        }
      </Loaded>
    </Card>
  );
}
