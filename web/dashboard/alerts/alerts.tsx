import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Destination, Rule } from '../generated/api';
import { useLive } from '../use-live';
import { useView } from '../view';
import { Destinations } from './destinations';
import { Editor } from './editor';
import { History } from './history';
import { Rules } from './rules';

export function Alerts(): VNode {
  const { site, isAdmin } = useView();
  const path = `sites/${site.name}/alerts`;
  const live = useLive<{ destinations: Destination[] }>(`${path}/destinations`, 60_000);
  const destinations = live.data?.destinations;
  const [edited, setEdited] = useState<Rule | 'new'>();
  return (
    <>
      {destinations?.length === 0 && (
        <p class="notice">
          Alerts show only here. To be told of them, start the collector with --alert-slack or
          --alert-webhook.
        </p>
      )}
      <Rules path={path} onEdit={setEdited} />
      {edited && (
        <Editor
          key={edited === 'new' ? '' : edited.name}
          path={path}
          rule={edited === 'new' ? undefined : edited}
          destinations={destinations ?? []}
          onClose={() => setEdited(undefined)}
        />
      )}
      <History path={path} />
      {isAdmin && !!destinations?.length && <Destinations path={path} destinations={destinations} />}
    </>
  );
}
