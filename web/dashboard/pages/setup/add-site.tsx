import type { VNode } from 'preact';
import { call } from '../../data/api';
import { remember } from '../../data/use-live';
import type { SiteWithSnippet as Site, Sites } from '../../generated/api';
import { Card } from '../../parts/card';
import { Field, Form, Mistake } from '../../parts/form';
import { go } from '../../state/address';
import { useDraft } from '../../state/drafts';
import { timeZone } from '../../words/times';
import { readName } from '../../words/typed';
import { readOrigins } from '../settings/origins';

export function AddSite({ sites }: { sites: Site[] }): VNode {
  const draft = useDraft('new site', { name: '', origins: '' });
  async function add(): Promise<undefined> {
    const name = readName(draft.values.name);
    if (!name) throw new Mistake('name', 'Give the site a short name of letters and digits, such as shop.');
    if (sites.some((site) => site.name === name))
      throw new Mistake('name', `There is a site called ${name} already. Choose another name.`);
    const origins = readOrigins(draft.values.origins);
    const body = JSON.stringify({
      name,
      origins: origins.length > 0 ? origins : undefined,
      timezone: timeZone(),
    });
    const added = await call<Site>('sites', { method: 'POST', body });
    // At once, so that the page never says that there is no such site.
    remember<Sites>('sites', { sites: [...sites, added] });
    go(`?site=${name}&view=setup`);
    draft.discard();
  }
  return (
    <div class="narrow">
      <Card title="Add a site" note="One for each chat app. Next come the lines to add to it.">
        <Form
          draft={draft}
          action="Add site"
          onSubmit={add}
          blame={{ origins: /origin|did you mean/, name: /name|exists/ }}
        >
          <Field name="name" label="Name" example="shop" />
          <Field
            name="origins"
            label="Address of its pages"
            example="https://shop.example"
            hint="If you leave it empty, any page may send turns."
          />
        </Form>
      </Card>
    </div>
  );
}
