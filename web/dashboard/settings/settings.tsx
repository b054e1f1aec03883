import type { VNode } from 'preact';
import { change } from '../api';
import { Card } from '../parts/card';
import { Choice, Field, Form, metricOptions, options } from '../parts/form';
import { go, useView } from '../view';
import { Coverage } from './coverage';
import { Drops } from './drops';
import { Install } from './install';
import { Objectives } from './objectives';
import { Tokens } from './tokens';

const PRECISIONS = {
  city: 'City and network',
  subdivision: 'Subdivision',
  country: 'Country',
  continent: 'Continent',
  none: 'None',
};

export function listOf(typed: string): string[] {
  return typed.split(/[\s,;]+/).filter(Boolean);
}

export function Settings(): VNode {
  const { site, isAdmin } = useView();
  return (
    <>
      {!site.simulated && (
        <Card title="Install">
          <Install />
        </Card>
      )}
      <Drops />
      <Coverage />
      <Objectives />
      {isAdmin ? (
        <>
          <SiteForm />
          <Tokens />
          <Removal />
        </>
      ) : (
        <p class="note">Changing settings and tokens needs an admin token.</p>
      )}
    </>
  );
}

function SiteForm(): VNode {
  const { site } = useView();
  async function save(field: (name: string) => string): Promise<string> {
    const days = Number(field('retention_days'));
    if (!Number.isInteger(days)) throw new Error('Retention must be a whole number of days.');
    if (
      days < site.retention_days &&
      !confirm(`Samples older than ${days} days will be deleted within the hour.`)
    )
      return 'Not saved.';
    await change('PATCH', `sites/${site.name}`, {
      origins: listOf(field('origins')),
      retention_days: days,
      headline_metric: field('headline_metric'),
      trace_url: field('trace_url'),
      location_precision: field('location_precision'),
      dropped_fields: listOf(field('dropped_fields')),
    });
    return 'Saved.';
  }
  return (
    <Card
      title="Site"
      note="For a reasoning model, the first answer makes a better headline than the first token."
    >
      <Form action="Save" onSubmit={save}>
        <Choice label="Headline" name="headline_metric">
          {metricOptions(site.headline_metric)}
        </Choice>
        <Field label="Origins" name="origins" value={site.origins.join(', ')} />
        <Field label="Retention in days" name="retention_days" value={String(site.retention_days)} />
        <Field label="Trace URL" name="trace_url" value={site.trace_url ?? ''} hint="https://…/{trace_id}" />
        <Choice label="Finest location stored" name="location_precision">
          {options(PRECISIONS, site.location_precision)}
        </Choice>
        <Field
          label="Fields not stored"
          name="dropped_fields"
          value={site.dropped_fields.join(', ')}
          hint="trace_id, tags"
        />
      </Form>
    </Card>
  );
}

function Removal(): VNode {
  const { name } = useView().site;
  async function remove(field: (name: string) => string): Promise<undefined> {
    if (field('name') !== name) throw new Error(`Type ${name} to confirm.`);
    await change('DELETE', `sites/${name}`);
    go('/');
  }
  return (
    <Card title="Remove this site" note="Its samples and tokens go with it, for good.">
      <Form action="Remove" onSubmit={remove}>
        <Field label="Its name, to confirm" name="name" />
      </Form>
    </Card>
  );
}
