import { useEffect, useState } from 'preact/hooks';
import { type ApiError, CHANGED, call } from './api';

export interface Live<T> {
  data?: T;
  error?: ApiError;
}

/** A slow answer is asked for less often, so that open dashboards take little of the collector's time. */
const PAUSE_PER_MS_TAKEN = 10;

/** Reads a path of the API, if given one, and again after each pause while the tab is shown. */
export function useLive<T>(path: string | undefined, pauseMs = 15_000): Live<T> {
  const [state, setState] = useState<Live<T> & { path?: string }>({});

  useEffect(() => {
    if (!path) return;
    const stop = new AbortController();
    let timer: number | undefined;
    let waitsToBeShown = false;

    const load = async (): Promise<void> => {
      const began = performance.now();
      const result: Live<T> = await call(path, { signal: stop.signal })
        .then(async (response) => ({ data: (await response.json()) as T }))
        .catch((error: ApiError) => ({ error }));
      if (stop.signal.aborted) return;
      setState({ ...result, path });
      const pause = Math.max(pauseMs, (performance.now() - began) * PAUSE_PER_MS_TAKEN);
      clearTimeout(timer);
      timer = setTimeout(loadIfShown, pause);
    };

    function loadIfShown(): void {
      waitsToBeShown = document.hidden;
      if (!waitsToBeShown) void load();
    }

    document.addEventListener('visibilitychange', () => waitsToBeShown && loadIfShown(), {
      signal: stop.signal,
    });
    addEventListener(CHANGED, loadIfShown, { signal: stop.signal });
    void load();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [path, pauseMs]);

  // Another path's numbers must never show under this one's heading.
  return state.path === path ? state : {};
}
