export class ApiError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }

  /** Asking again may help. */
  get isOutage(): boolean {
    return this.status === undefined || this.status >= 500 || this.status === 429;
  }
}

const USUAL_PATIENCE_MS = 20_000;

export async function call<T>(path: string, init: RequestInit = {}): Promise<T> {
  const unreachable = (): never => {
    throw new ApiError('The collector does not answer.');
  };
  const headers = { 'X-Requested-With': 'ttft', ...init.headers };
  const signal = init.signal ?? AbortSignal.timeout(USUAL_PATIENCE_MS);
  const response = await fetch(`v1/${path}`, { ...init, headers, signal }).catch(unreachable);
  if (response.status === 204) return undefined as T;
  if (response.ok) return response.json().catch(unreachable);
  const problem: { detail?: string } = await response.json().catch(() => ({}));
  throw new ApiError(problem.detail ?? `The collector answered ${response.status}.`, response.status);
}

export function signIn(token: string): Promise<void> {
  // No token has other characters, and `fetch` would throw on some, as if the collector were away.
  const printable = token.replace(/[^!-~]/g, '?');
  return call('session', { method: 'POST', headers: { Authorization: `Bearer ${printable}` } });
}
