export interface Site {
  name: string;
  simulated: boolean;
  snippet: string;
}

export interface Group {
  key?: Record<string, string | null>;
  samples: number;
  measured: number;
  errors: number;
  abandoned: number;
  stopped: number;
  hidden: number;
  percentiles: Record<string, { value: number | null }>;
}

export interface Report {
  metric: string;
  total: Group;
  groups: Group[];
}

export interface Drop {
  reason: string;
  count: number;
  last_detail: string;
}

export interface Status {
  warnings: string[];
  credits: { text: string; url: string | null }[];
}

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

export function signIn(token: string): Promise<Response> {
  return call('session', { method: 'POST', headers: { Authorization: `Bearer ${encodeURI(token)}` } });
}
