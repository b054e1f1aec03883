import type { VNode } from 'preact';
import { change } from '../api';
import type { SiteWithSnippet as Site } from '../generated/api';
import { Card } from '../parts/card';
import { Field, Form } from '../parts/form';
import { go } from '../view';
import { listOf } from './settings';

async function add(field: (name: string) => string): Promise<undefined> {
  const origins = listOf(field('origins'));
  const response = await change('POST', 'sites', {
    name: field('name'),
    origins: origins.length > 0 ? origins : undefined,
  });
  const site: Site = await response.json();
  go(`/?site=${site.name}&view=settings`);
}

export function AddSite(): VNode {
  return (
    <Card title="Add a site" note="One for each chat app. With no address, any page may send it samples.">
      <Form action="Add site" onSubmit={add}>
        <Field label="Name" name="name" hint="shop" />
        <Field label="Address of its pages" name="origins" hint="https://shop.example" />
      </Form>
    </Card>
  );
}
