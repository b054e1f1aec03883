import type { VNode } from 'preact';
import { change } from '../api';
import { formatValue } from '../format';
import type { Objectives as Answer, Objective } from '../generated/api';
import { metricName } from '../metrics';
import { Card, Loaded } from '../parts/card';
import { Choice, Field, Form, metricOptions, options } from '../parts/form';
import { filterName } from '../parts/slices';
import { useLive } from '../use-live';
import { useView } from '../view';

function objectiveName({ metric, at_most, at_least, where = [] }: Objective): string {
  const limits = [
    at_least != null && `≥ ${formatValue(metric, at_least)}`,
    at_most != null && `≤ ${formatValue(metric, at_most)}`,
  ];
  return [metricName(metric), ...limits, where.length > 0 && `where ${where.map(filterName).join(', ')}`]
    .filter(Boolean)
    .join(' ');
}

export function Objectives(): VNode {
  const { site, isAdmin } = useView();
  const path = `sites/${site.name}/objectives`;
  const live = useLive<Answer>(path);
  async function save(objectives: Objective[]): Promise<undefined> {
    await change('PUT', path, { objectives });
  }
  async function add(field: (name: string) => string): Promise<undefined> {
    const limit = Number(field('limit') || Number.NaN);
    if (Number.isNaN(limit)) throw new Error('The limit must be a plain number, such as 1000.');
    const added = {
      metric: field('metric'),
      [field('side')]: limit,
      where: field('where') ? [field('where')] : [],
    };
    await change('POST', path, added);
  }
  return (
    <Card title="Objectives" note="Goodput is the share of turns that meet all of these at once.">
      <Loaded live={live}>
        {({ objectives, problems = [] }) => (
          <>
            <ul class="items">
              {objectives.map((objective) => (
                <li key={objectiveName(objective)}>
                  {objectiveName(objective)}
                  {isAdmin && (
                    <Form
                      action="Remove"
                      onSubmit={() => save(objectives.filter((other) => other !== objective))}
                    />
                  )}
                </li>
              ))}
            </ul>
            {problems.map((problem) => (
              <p class="notice" key={problem}>
                {problem}
              </p>
            ))}
            {isAdmin && (
              <Form action="Set objective" onSubmit={(field) => add(field)}>
                <Choice label="Measure" name="metric">
                  {metricOptions()}
                </Choice>
                <Choice label="Must be" name="side">
                  {options({ at_most: 'At most', at_least: 'At least' })}
                </Choice>
                <Field label="Limit (ms for a time)" name="limit" hint="1000" />
                <Field label="Only for" name="where" hint="model:gpt-4o" />
              </Form>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
