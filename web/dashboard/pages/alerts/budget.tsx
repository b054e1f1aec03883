import type { VNode } from 'preact';
import { SELDOM, useLive } from '../../data/use-live';
import type { Budget as Answer } from '../../generated/api';
import { Card, Loaded } from '../../parts/card';
import { useView } from '../../state/view';

export function Budget(): VNode {
  const live = useLive<Answer>(useView().route('budget'), SELDOM);
  return (
    <Card title="Error budget" note="The turns that may miss the objective, by the target in Settings.">
      <Loaded live={live}>
        {({ left, summary }) => (
          <div class="stack">
            {left != null && left > 0 && (
              <div class="budget">
                <i class="plain-bar" style={{ width: `${100 * left}%` }} />
              </div>
            )}
            <p class={left == null ? 'quiet' : left > 0 ? undefined : 'worse'}>{summary}</p>
          </div>
        )}
      </Loaded>
    </Card>
  );
}
