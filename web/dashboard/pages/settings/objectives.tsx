import type { VNode } from 'preact';
import { call } from '../../data/api';
import { change, refresh, useLive } from '../../data/use-live';
import type { Objectives as Answer, Objective } from '../../generated/api';
import { Action } from '../../parts/action';
import { Card, Loaded } from '../../parts/card';
import { confirmed } from '../../parts/dialog';
import { FiltersField } from '../../parts/filters-field';
import { Around, Choice, Field, Form, Mistake } from '../../parts/form';
import { MetricPicker } from '../../parts/pickers';
import { useDraft } from '../../state/drafts';
import { useView } from '../../state/view';
import { whoseName } from '../../words/filters';
import { formatValue, listed } from '../../words/format';
import { plainly } from '../../words/messages';
import { isDuration, metricName, moreIs } from '../../words/metrics';
import { readDuration, readNumber } from '../../words/typed';

function objectiveName({ metric, at_most, at_least, where = [] }: Objective): string {
  const limits = Object.entries({ 'at least': at_least, 'at most': at_most }).flatMap(([side, limit]) =>
    limit == null ? [] : `${side} ${formatValue(metric, limit)}`,
  );
  return `${metricName(metric)} ${listed(limits)}${where.length > 0 ? `, for ${whoseName(where)}` : ''}`;
}

export function Objectives(): VNode {
  const view = useView();
  const path = view.route('objectives');
  const live = useLive<Answer>(path);

  /** The API replaces the whole list, so it is read again first. */
  async function remove(objective: Objective): Promise<undefined> {
    const question = {
      title: 'Remove this objective?',
      consequence: `${objectiveName(objective)}. Earlier turns are then judged without it too.`,
      action: 'Remove',
    };
    if (!(await confirmed(question))) return;
    const now = (await call<Answer>(path)).objectives;
    const others = now.filter((other) => JSON.stringify(other) !== JSON.stringify(objective));
    await (others.length < now.length ? change('PUT', path, { objectives: others }) : refresh());
  }
  return (
    <Card title="Objectives" note="A turn is within objective if it meets all of these at once.">
      <Loaded live={live}>
        {({ objectives, problems = [] }) => (
          <>
            <ul class="entries">
              {objectives.map((objective) => (
                <li key={JSON.stringify(objective)}>
                  <div>{objectiveName(objective)}</div>
                  {view.isAdmin && (
                    <Action label={`Remove ${objectiveName(objective)}`} work={() => remove(objective)}>
                      Remove
                    </Action>
                  )}
                </li>
              ))}
            </ul>
            {problems.map((problem) => (
              <p class="notice" key={problem}>
                {plainly(problem)}
              </p>
            ))}
            {view.isAdmin && <NewObjective path={path} shown={objectives} />}
          </>
        )}
      </Loaded>
    </Card>
  );
}

function NewObjective({ path, shown }: { path: string; shown: Objective[] }): VNode {
  const draft = useDraft(path, {
    metric: useView().site.headline_metric,
    side: '',
    limit: '',
    where: [] as string[],
  });
  const { metric, limit: typed, where } = draft.values;
  const [usual, unusual] = moreIs(metric) === 'better' ? ['at_least', 'at_most'] : ['at_most', 'at_least'];
  const sideName = (side: string): string => (side === 'at_most' ? 'At most' : 'At least');

  async function add(): Promise<string> {
    const limit = isDuration(metric) ? readDuration(typed) : readNumber(typed);
    if (limit === undefined)
      throw new Mistake(
        'limit',
        isDuration(metric)
          ? 'Give a time with its unit, such as 800 ms or 1.5 s.'
          : 'Give a plain number, such as 20.',
      );
    // One with the same metric and filters is replaced, which must not be one that was never on the screen.
    const ofMetric = (all: Objective[]): string => JSON.stringify(all.filter((it) => it.metric === metric));
    if (ofMetric((await call<Answer>(path)).objectives) !== ofMetric(shown)) {
      await refresh();
      throw new Error(
        'Not saved: someone else has just changed the objectives. Look at them, and set yours again.',
      );
    }
    await change('POST', path, { metric, [draft.values.side ? unusual : usual]: limit, where });
    draft.discardSent();
    return 'Set.';
  }
  return (
    <Form
      draft={draft}
      action="Set objective"
      onSubmit={add}
      blame={{ where: /filter/, limit: /limit|at_least/ }}
    >
      <Around name="metric" label="Metric">
        {({ id }) => (
          <MetricPicker id={id} label="Metric" value={metric} onPick={(it) => draft.set('metric', it)} />
        )}
      </Around>
      <Choice name="side" label="Must be" names={{ '': sideName(usual), unusual: sideName(unusual) }} />
      <Field name="limit" label="Limit" example={isDuration(metric) ? '1.5 s' : '20'} />
      <FiltersField name="where" label="Only for" />
    </Form>
  );
}
