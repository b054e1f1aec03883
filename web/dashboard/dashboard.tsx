import type { VNode } from 'preact';
import { call, type Site, type Status } from './api';
import { Drops } from './drops';
import { Pickers } from './pickers';
import { CountryReport } from './report';
import { SignIn } from './sign-in';
import { useLive } from './use-live';
import { useView } from './view';

async function signOut(): Promise<void> {
  await call('session', { method: 'DELETE' });
  location.reload();
}

export function Dashboard(): VNode {
  const [view, changeView] = useView();
  const { data, error } = useLive<{ sites: Site[] }>('sites', 5_000);
  const status = useLive<Status>('status', 30_000).data;
  if (error?.status === 401) return <SignIn />;

  const sites = data?.sites ?? [];
  const site = view.site ? sites.find(({ name }) => name === view.site) : sites[0];
  return (
    <>
      <header>
        <h1>
          <img src="/assets/icon.svg" alt="" width="26" height="26" /> ttft
        </h1>
        {sites.length > 0 && (
          <Pickers sites={sites} view={{ ...view, site: site?.name ?? null }} onChange={changeView} />
        )}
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
        {error && (
          <p class="card error" role="alert">
            {error.message}
          </p>
        )}
        {data && !site && (
          <p class="card">
            {view.site ? `There is no site called ${view.site}.` : 'There is no site yet.'} Add one with{' '}
            <code>ttft site add NAME</code>, and it will appear here.
          </p>
        )}
        {site?.simulated && (
          <p class="notice">This site is simulated. None of its samples came from real users.</p>
        )}
        {site && <CountryReport site={site} view={view} />}
        {site && <Drops site={site} />}
      </main>
      <footer class="quiet">
        {status?.credits.map(({ text, url }) => (
          <p key={text}>{url ? <a href={url}>{text}</a> : text}</p>
        ))}
      </footer>
    </>
  );
}
