import type { VNode } from 'preact';
import type { Insights } from '../generated/api';
import { Card, Empty, Loaded } from '../parts/card';
import { Link } from '../parts/link';
import { useLive } from '../use-live';
import { useView } from '../view';

function lost(seconds: number): string {
  const [amount, unit] =
    seconds < 120
      ? [seconds, 'seconds']
      : seconds < 7200
        ? [seconds / 60, 'minutes']
        : [seconds / 3600, 'hours'];
  return seconds > 0
    ? `About ${amount.toLocaleString('en', { maximumSignificantDigits: 2 })} ${unit} of waiting.`
    : '';
}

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
                <li key={sentence}>
                  <Link href={link}>{sentence}</Link>
                  <p class="note">
                    {evidence} {lost(seconds_lost)}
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
