import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';

/** For an empty site called demo, whose chat `ttft demo` serves and `ttft serve` does not. */
export function DemoHint(): VNode | null {
  const [isServed, setServed] = useState(false);
  useEffect(() => {
    fetch('/demo/model').then(
      ({ ok }) => setServed(ok),
      () => setServed(false),
    );
  }, []);
  if (!isServed) return null;
  return (
    <p class="notice">
      <a href="/demo" target="_blank" rel="noopener">
        Open the demo chat
      </a>{' '}
      and send a message, and it shows here. Or choose the simulated site above, to see a full dashboard.
    </p>
  );
}
