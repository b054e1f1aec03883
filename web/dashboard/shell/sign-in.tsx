import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type ApiError, call, signIn } from '../data/api';
import { refresh } from '../data/use-live';
import type { SingleSignOn } from '../generated/api';
import { useAttempt } from '../parts/action';
import { Failure } from '../parts/card';
import { Dialog } from '../parts/dialog';

export function tokenInLink(link: string): string | undefined {
  // An admin token in base64 has plus signs, which a query string would read as spaces.
  return new URLSearchParams(link.split('#')[1]?.replaceAll('+', '%2B')).get('token') ?? undefined;
}

export function refusalOf(error: ApiError): string {
  if (error.status !== 401) return 'The collector does not answer. Try again in a moment.';
  return /expired/.test(error.message)
    ? 'That token has expired. Ask an admin for a new one.'
    : 'That token is unknown or revoked. Check that all of it was copied.';
}

function TokenForm({ refusal, onSignedIn }: { refusal?: string; onSignedIn: () => void }): VNode {
  const { isBusy, said = refusal, start } = useAttempt();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget as HTMLFormElement).get('token'));
    // People paste the whole link as often as the token.
    void start(() => signIn((tokenInLink(typed) ?? typed).trim()).then(() => void onSignedIn(), refusalOf));
  }
  return (
    <>
      <form class="inline" onSubmit={submit}>
        <input name="token" type="password" aria-label="Token" placeholder="ttft_…" required />
        <button type="submit" aria-disabled={isBusy}>
          Sign in
        </button>
      </form>
      {said && <Failure message={said} />}
      <p class="note">
        Paste a token, or open the link that the collector printed when it first started. For a new one, run{' '}
        <code>ttft token add --role admin</code> where it runs, or ask an admin.
      </p>
    </>
  );
}

/** `inNewTab` keeps the page as it is. It finds the new session when it is shown again. */
function ProviderLink({ inNewTab }: { inNewTab?: boolean }): VNode | null {
  const [url, setUrl] = useState<string | null>();
  // Not as a live read, whose success would say that someone is signed in.
  useEffect(
    () =>
      void call<SingleSignOn>('oidc').then(
        ({ start_url }) => setUrl(start_url),
        () => {},
      ),
    [],
  );
  if (!url) return null;
  const href = `${url}?${new URLSearchParams({ return_to: location.search })}`;
  return (
    <div class="stack provider">
      <a class="button primary" href={href} target={inNewTab ? '_blank' : undefined} rel="noreferrer">
        Sign in with single sign-on
      </a>
      <p class="note">Or with a token:</p>
    </div>
  );
}

export function SignInPage({ refusal }: { refusal?: string }): VNode {
  return (
    <main class="narrow">
      <section class="card">
        <h1>
          <img src="assets/icon.svg" alt="" width="26" height="26" /> Sign in to ttft
        </h1>
        <ProviderLink />
        <TokenForm refusal={refusal} onSignedIn={() => location.reload()} />
      </section>
    </main>
  );
}

/** Over the page, so that nothing on it is lost. */
export function SignInAgain(): VNode {
  return (
    <Dialog title="You have been signed out">
      <ProviderLink inNewTab />
      <TokenForm onSignedIn={refresh} />
    </Dialog>
  );
}
