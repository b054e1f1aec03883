import type { VNode } from 'preact';
import { SELDOM, useLive } from '../../data/use-live';
import type { Finding, Insights } from '../../generated/api';
import { Card, Loaded } from '../../parts/card';
import { Link } from '../../parts/link';
import { hrefOfLink } from '../../state/address';
import { useView } from '../../state/view';
import { formatSeconds } from '../../words/format';
import { plainly } from '../../words/messages';
import { timeZone } from '../../words/times';

const SHOWN = 3;

function List({ findings, start }: { findings: Finding[]; start: number }): VNode {
  return (
    <ol class="findings" start={start}>
      {findings.map(({ sentence, evidence, seconds_lost, link }) => (
        <li key={sentence}>
          <div class="finding">
            <div>
              <Link href={hrefOfLink(link)}>{plainly(sentence)}</Link>
              <p class="note">{evidence}</p>
            </div>
            {seconds_lost > 0 && <span class="note">{formatSeconds(seconds_lost)} of waiting</span>}
          </div>
        </li>
      ))}
    </ol>
  );
}

/** The costliest question of the page, so it waits for its turn. */
export function Findings({ isWanted }: { isWanted: boolean }): VNode {
  const view = useView();
  const live = useLive<Insights>(
    isWanted && view.path('insights', { metric: view.wait, timezone: timeZone() }),
    SELDOM,
  );
  return (
    <Card title="What to fix first">
      <Loaded live={live}>
        {({ findings, too_few }) =>
          findings.length === 0 ? (
            <p class="quiet">
              {too_few ? 'This needs about 200 turns in the period.' : 'Nothing stands out.'}
            </p>
          ) : (
            <>
              <List findings={findings.slice(0, SHOWN)} start={1} />
              {findings.length > SHOWN && (
                <details>
                  <summary>{findings.length - SHOWN} more</summary>
                  <List findings={findings.slice(SHOWN)} start={SHOWN + 1} />
                </details>
              )}
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
