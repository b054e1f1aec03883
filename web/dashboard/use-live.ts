import { useEffect, useState } from 'preact/hooks';
import { type ApiError, CHANGED, call } from './api';
import type { Report } from './generated/api';

export interface Live<T> {
  data?: T;
  error?: ApiError;
}

/** A slow answer is asked for less often, so that open dashboards take little of the collector's time. */
const PAUSE_PER_MS_TAKEN = 10;
const USUAL_PAUSE_MS = 15_000;
const FEW_SAMPLES = 1_000;

/** Someone who is trying ttft out watches for each turn. Among thousands, one more does not show. */
export function pauseByVolume(report?: Report): number {
  return (report?.total.samples ?? 0) < FEW_SAMPLES ? 1_000 : USUAL_PAUSE_MS;
}

/** Reads a path of the API, if given one, and again after each pause while the tab is shown. */
export function useLive<T>(
  path: string | undefined,
  pauseMs: number | ((data?: T) => number) = USUAL_PAUSE_MS,
): Live<T> {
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
      const least = typeof pauseMs === 'number' ? pauseMs : pauseMs(result.data);
      const pause = Math.max(least, (performance.now() - began) * PAUSE_PER_MS_TAKEN);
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
