import type { VNode } from 'preact';
import { call } from './api';
import type { Grant, SiteWithSnippet as Site, Status } from './generated/api';
import { Card, Loaded } from './parts/card';
import { options, Picker } from './parts/form';
import { Link } from './parts/link';
import { AddSite } from './settings/add-site';
import { SignIn } from './sign-in';
import { SitePages } from './site-pages';
import { useLive } from './use-live';
import { CurrentView, go, useQuery, View } from './view';

async function signOut(): Promise<void> {
  await call('session', { method: 'DELETE' });
  location.reload();
}

export function Dashboard(): VNode {
  const query = useQuery();
  const live = useLive<{ sites: Site[] }>('sites', 5_000);
  const grant = useLive<Grant>('session', 60_000).data;
  const status = useLive<Status>('status', 30_000).data;
  if (live.error?.status === 401) return <SignIn />;

  const sites = live.data?.sites ?? [];
  const wanted = query.get('site');
  const site = wanted
    ? sites.find(({ name }) => name === wanted)
    : (sites.find(({ simulated }) => !simulated) ?? sites[0]);
  const mayAdd = grant?.role === 'admin' && grant.site === null;
  const isAdding = mayAdd && (query.get('view') === 'add-site' || sites.length === 0);
  const names = Object.fromEntries(
    sites.map(({ name, simulated }) => [name, simulated ? `${name} (simulated)` : name]),
  );

  function content(): VNode {
    if (isAdding) return <AddSite />;
    if (!site)
      return (
        <Card
          title={wanted ? `There is no site called ${wanted}` : 'There is no site yet'}
          note="An admin can add one."
        />
      );
    return (
      <CurrentView.Provider value={new View(site, query, grant?.role === 'admin')}>
        <SitePages />
      </CurrentView.Provider>
    );
  }
  return (
    <>
      <header>
        <h1>
          <img src="/assets/icon.svg" alt="" width="26" height="26" /> ttft
        </h1>
        {sites.length > 0 && (
          <Picker
            label="Site"
            value={isAdding ? '' : (site?.name ?? '')}
            onPick={(name) => go(`/?site=${name}`)}
          >
            {options(names, isAdding || !site ? '' : site.name)}
          </Picker>
        )}
        {mayAdd && <Link href="/?view=add-site">Add a site</Link>}
        <button type="button" onClick={signOut}>
          Sign out
        </button>
      </header>
      <main>
        {status?.warnings.map((warning) => (
          <p class="notice" key={warning}>
            {warning}
          </p>
        ))}
        <Loaded live={live}>{content}</Loaded>
      </main>
      <footer class="note">
        {status?.credits.map(({ text, url }) => (
          <p key={text}>{url ? <a href={url}>{text}</a> : text}</p>
        ))}
      </footer>
    </>
  );
}
