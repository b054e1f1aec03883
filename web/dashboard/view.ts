import { useEffect, useState } from 'preact/hooks';

export interface View {
  site: string | null;
  metric: string;
  since: string;
}

function read(): View {
  const query = new URLSearchParams(location.search);
  return {
    site: query.get('site'),
    metric: query.get('metric') ?? 'ttft_ms',
    since: query.get('since') ?? '24h',
  };
}

/** The view lives in the URL, so that it can be shared and the back button works. */
export function useView(): [View, (part: keyof View, value: string) => void] {
  const [view, setView] = useState(read);
  useEffect(() => {
    const follow = (): void => setView(read());
    addEventListener('popstate', follow);
    return () => removeEventListener('popstate', follow);
  }, []);

  function change(part: keyof View, value: string): void {
    const url = new URL(location.href);
    url.searchParams.set(part, value);
    history.pushState(null, '', url);
    setView(read());
  }
  return [view, change];
}
