import type { VNode } from 'preact';
import { change } from '../../data/use-live';
import { Card } from '../../parts/card';
import { Field, Form, Mistake } from '../../parts/form';
import { Link } from '../../parts/link';
import { go } from '../../state/address';
import { useDraft } from '../../state/drafts';
import { useView } from '../../state/view';
import { Drops } from '../setup/drops';
import { Changes } from './changes';
import { Objectives } from './objectives';
import { People } from './people';
import { SiteForm } from './site-form';
import { Tokens } from './tokens';

export function Settings(): VNode {
  const view = useView();
  const setup = (
    <Link class="button" href={view.page('setup')}>
      Open the set-up
    </Link>
  );
  return (
    <>
      {!view.site.simulated && (
        <Card
          title="Set-up"
          note="The lines to add to your app, and what is still unmeasured."
          actions={setup}
        />
      )}
      <Drops />
      <Objectives />
      {view.isAdmin ? (
        <>
          <SiteForm />
          <Tokens />
          <People />
          <Changes />
          <Removal />
        </>
      ) : (
        <p class="note">Changing settings and tokens needs an admin.</p>
      )}
    </>
  );
}

function Removal(): VNode {
  const { name } = useView().site;
  const draft = useDraft(`removal of ${name}`, { name: '' });
  async function remove(): Promise<undefined> {
    if (draft.values.name.trim() !== name) throw new Mistake('name', `Type ${name} to confirm.`);
    draft.discard();
    await change('DELETE', `sites/${name}`);
    go('./');
  }
  return (
    <Card title="Remove this site" note="Its turns, rules and tokens go with it, for good.">
      <Form draft={draft} action="Remove site" onSubmit={remove} isDangerous>
        <Field name="name" label="Its name, to confirm" />
      </Form>
    </Card>
  );
}
