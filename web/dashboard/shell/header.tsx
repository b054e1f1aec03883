import type { ComponentChildren, VNode } from 'preact';
import { call } from '../data/api';
import type { Session, SiteWithSnippet as Site } from '../generated/api';
import { Action } from '../parts/action';
import { Link } from '../parts/link';
import { Popover } from '../parts/popover';
import { forgetDrafts } from '../state/drafts';
import { grantsOf, isAdmin } from '../state/rights';
import { formatTime } from '../words/times';

async function signOut(): Promise<undefined> {
  await call('session', { method: 'DELETE' });
  forgetDrafts();
  location.reload();
}

function Account({ session }: { session: Session }): VNode {
  const { name, token_id, session_id, expires_at } = session;
  const rights = grantsOf(session).map(
    ({ role, site }) =>
      `${role === 'admin' ? 'read and change' : session.more_grants ? 'read' : 'only read'} ${site ? `the site ${site}` : 'all sites'}`,
  );
  const who = name ?? (token_id == null ? 'Collector’s admin' : `Token ${token_id}`);
  const isByProxy = name != null && token_id == null && session_id == null;
  return (
    <Popover label="Signed in as" value={who} class="plain account">
      {() => (
        <div class="stack">
          <p>
            Signed in as <strong>{who}</strong>
          </p>
          <p class="note">{`May ${rights.join(', and ')}${expires_at ? `, until ${formatTime(expires_at)}` : ''}.`}</p>
          {isByProxy ? (
            <p class="note">Your proxy signed you in, so sign out there.</p>
          ) : (
            <Action work={signOut}>Sign out</Action>
          )}
        </div>
      )}
    </Popover>
  );
}

interface Props {
  session: Session;
  sites: Site[];
  site?: Site;
  /** The site's pages. */
  children?: ComponentChildren;
}

export function Header({ session, sites, site, children }: Props): VNode {
  return (
    <header>
      <h1>
        <img src="assets/icon.svg" alt="" width="24" height="24" /> <span>ttft</span>
      </h1>
      {sites.length > 0 && (
        <Popover label="Site" value={site?.name ?? 'Sites'} class="plain site">
          {(close) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: Enter on a link is a click
            <nav class="menu" aria-label="Sites" onClick={close}>
              {sites.map(({ name, simulated }) => (
                <Link key={name} href={`?site=${name}`} current={name === site?.name}>
                  {name} {simulated && <small>simulated</small>}
                </Link>
              ))}
              {isAdmin(session) && <Link href="?view=add-site">Add a site…</Link>}
            </nav>
          )}
        </Popover>
      )}
      {children}
      <Account session={session} />
    </header>
  );
}
