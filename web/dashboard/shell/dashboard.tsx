import type { VNode } from 'preact';
import { isSignedOut, SELDOM, useLive } from '../data/use-live';
import type { Session, SiteWithSnippet as Site, Sites, Status } from '../generated/api';
import { AddSite } from '../pages/setup/add-site';
import { Card, Loaded } from '../parts/card';
import { Confirmation } from '../parts/dialog';
import { useAddress } from '../state/address';
import { isAdmin } from '../state/rights';
import { useShared } from '../state/shared';
import { CurrentView, View } from '../state/view';
import { Connection } from './connection';
import { Header } from './header';
import { SignInAgain, SignInPage } from './sign-in';
import { Navigation, SitePage } from './site-pages';

export function Dashboard(): VNode {
  // Often, since this is also how the page learns that the collector is away.
  const sites = useLive<Sites>('sites', { pauseMs: 3_000 });
  const session = useLive<Session>('session', SELDOM);
  const isOut = useShared(isSignedOut);
  if (!sites.data || !session.data) {
    if (isOut) return <SignInPage />;
    return (
      <main>
        <Loaded live={{ error: sites.error ?? session.error }}>{() => null}</Loaded>
      </main>
    );
  }
  return (
    <>
      <SignedIn sites={sites.data.sites} session={session.data} />
      {isOut ? <SignInAgain /> : <Confirmation />}
    </>
  );
}

function SignedIn({ sites, session }: { sites: Site[]; session: Session }): VNode {
  const query = useAddress();
  const status = useLive<Status>('status', SELDOM).data;
  const wanted = query.get('site');
  const isAdding = isAdmin(session) && (query.get('view') === 'add-site' || sites.length === 0);
  const found = wanted
    ? sites.find(({ name }) => name === wanted)
    : (sites.find(({ simulated }) => !simulated) ?? sites[0]);
  const site = isAdding ? undefined : found;
  const missing = wanted ? (
    <Card
      title={`There is no site called ${wanted}`}
      note="It may have been removed, or be out of your reach."
    />
  ) : (
    <Card title="There is no site yet" note="An admin can add one." />
  );
  return (
    <CurrentView.Provider value={site && new View(site, query, session)}>
      <Header session={session} sites={sites} site={site}>
        {site && <Navigation />}
      </Header>
      <main>
        <Connection />
        {status?.warnings.map((warning) => (
          <p class="notice" key={warning}>
            {warning}
          </p>
        ))}
        {site ? <SitePage key={site.name} /> : isAdding ? <AddSite sites={sites} /> : missing}
      </main>
      <footer class="note">
        {status?.credits.map(({ text, url }) => (
          <p key={text}>{url ? <a href={url}>{text}</a> : text}</p>
        ))}
      </footer>
    </CurrentView.Provider>
  );
}
