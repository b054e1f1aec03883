export class ApiError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

export async function call(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = { 'X-Requested-With': 'ttft', ...init.headers };
  const response = await fetch(`/v1/${path}`, { ...init, headers }).catch(() => {
    throw new ApiError('The collector cannot be reached.');
  });
  if (response.ok) return response;
  const problem: { detail?: string } = await response.json().catch(() => ({}));
  throw new ApiError(problem.detail ?? `The collector answered ${response.status}.`, response.status);
}

export const CHANGED = 'ttft:changed';

/** Makes a change, and has whatever is on the page read its data again. */
export async function change(method: string, path: string, body?: unknown): Promise<Response> {
  const response = await call(path, { method, body: JSON.stringify(body) });
  dispatchEvent(new Event(CHANGED));
  return response;
}

export function signIn(token: string): Promise<Response> {
  // No token has other characters, and `fetch` would throw on some, as if the collector were away.
  const printable = token.replace(/[^!-~]/g, '?');
  return call('session', { method: 'POST', headers: { Authorization: `Bearer ${printable}` } });
}
