// Reads the API again and again. What was read stays on the page while the collector is away.

import { QueryClient, useQuery } from '@tanstack/preact-query';
import type { Report } from '../generated/api';
import { Shared } from '../state/shared';
import { ApiError, call } from './api';

export interface Live<T> {
  data?: T;
  error?: ApiError;
}

export interface Answer<T> {
  body: T;
  tookMs: number;
}

interface Options<T> {
  /** Between an answer and the next request. */
  pauseMs?: number | ((data: T) => number);
  /** Names the question, if its path changes with the clock. */
  key?: string;
}

export const SELDOM = { pauseMs: 60_000 };
const USUAL_PAUSE_MS = 15_000;
const LONGEST_PAUSE_MS = 120_000;
const RETRY_PAUSE_MS = 2_000;
/** A slow answer is asked for less often, so that open dashboards take little of the collector's time. */
const PAUSE_PER_MS_TAKEN = 10;
const FIRST_PATIENCE_MS = 90_000;
const FEW_SAMPLES = 1_000;

export const isSignedOut = new Shared(false);

// The browser's idea of being offline says nothing of a collector on the same machine.
export const answers = new QueryClient({
  defaultOptions: { queries: { networkMode: 'always', retry: false, refetchOnReconnect: true } },
});

/** Someone who is trying ttft out watches for each turn. Among thousands, one more does not show. */
export const BY_VOLUME = {
  pauseMs: ({ total }: Report): number => (total.samples < FEW_SAMPLES ? 1_000 : USUAL_PAUSE_MS),
};

/** How long a question that was answered before may take, until it counts as hanging. */
export function overdueAfterMs({ tookMs }: Answer<unknown>): number {
  return Math.max(4_000, 3 * tookMs);
}

async function read<T>(path: string, cancelled: AbortSignal, last?: Answer<T>): Promise<Answer<T>> {
  const began = performance.now();
  const tooLate = AbortSignal.timeout(last ? 5 * overdueAfterMs(last) : FIRST_PATIENCE_MS);
  try {
    const body = await call<T>(path, { signal: AbortSignal.any([cancelled, tooLate]) });
    isSignedOut.set(false);
    return { body, tookMs: performance.now() - began };
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) isSignedOut.set(true);
    throw error;
  }
}

/** Reads a path, if given one, and again after each pause while the tab is shown. */
export function useLive<T>(path: string | undefined | false, options: Options<T> = {}): Live<T> {
  const { pauseMs = USUAL_PAUSE_MS, key = path } = options;
  const pauseAfter = (answer?: Answer<T>): number => {
    if (!answer) return USUAL_PAUSE_MS;
    const least = typeof pauseMs === 'number' ? pauseMs : pauseMs(answer.body);
    return Math.max(least, Math.min(LONGEST_PAUSE_MS, answer.tookMs * PAUSE_PER_MS_TAKEN));
  };
  const queryKey = [path && key];
  const { data, error } = useQuery<Answer<T>, ApiError>({
    queryKey,
    enabled: !!path,
    queryFn: ({ signal }) => read(path as string, signal, answers.getQueryData(queryKey)),
    staleTime: ({ state }) => pauseAfter(state.data),
    refetchInterval: ({ state }) =>
      state.error ? state.error.isOutage && RETRY_PAUSE_MS : pauseAfter(state.data),
  });
  const isRefused = error && !error.isOutage && error.status !== 401;
  return error && (isRefused || !data) ? { error } : { data: data?.body };
}

/** Has whatever is on the page read its data again, and waits for that unless it is slow. */
export async function refresh(): Promise<void> {
  await Promise.race([
    answers.invalidateQueries(),
    new Promise((resolve) => setTimeout(resolve, RETRY_PAUSE_MS)),
  ]);
}

/** Makes a change, and has the page show it. */
export async function change(method: string, path: string, body?: unknown): Promise<void> {
  await call(path, { method, body: JSON.stringify(body) });
  await refresh();
}

/** Ready when all are. */
export function together<T>(lives: Live<T>[]): Live<T[]> {
  const all = lives.flatMap(({ data }) => data ?? []);
  return { data: all.length === lives.length ? all : undefined, error: lives.find((it) => it.error)?.error };
}

/** Takes `body` for the answer to a path, until that is read again. */
export function remember<T>(path: string, body: T): void {
  answers.setQueryData<Answer<T>>([path], { body, tookMs: 0 });
}
