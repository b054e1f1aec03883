import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type ApiError, signIn } from './api';

export function tokenInLink(link: string): string | undefined {
  // An admin token in base64 has plus signs, which a query string would read as spaces.
  return new URLSearchParams(link.split('#')[1]?.replaceAll('+', '%2B')).get('token') ?? undefined;
}

export function SignIn({ failure }: { failure?: string }): VNode {
  const [error, setError] = useState(failure);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget as HTMLFormElement).get('token'));
    // People paste the whole link as often as the token.
    signIn((tokenInLink(typed) ?? typed).trim()).then(
      () => location.replace(`/${location.search}`),
      (refusal: ApiError) => setError(refusal.message),
    );
  }

  return (
    <main class="narrow">
      <section class="card">
        <h1>Sign in to ttft</h1>
        <p class="quiet">
          Open the link that the collector printed when it first started, or paste a token. For a new one, run{' '}
          <code>ttft token add</code>.
        </p>
        <form onSubmit={submit}>
          <input name="token" type="password" aria-label="Token" placeholder="ttft_…" required />
          <button type="submit">Sign in</button>
        </form>
        {error && (
          <p class="error" role="alert">
            Not signed in: {error}
          </p>
        )}
      </section>
    </main>
  );
}
