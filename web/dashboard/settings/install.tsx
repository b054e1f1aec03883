import type { VNode } from 'preact';
import { formatTime, formatValue } from '../format';
import type { Sample } from '../generated/api';
import { Form } from '../parts/form';
import { useLive } from '../use-live';
import { useView } from '../view';

async function copy(text: string): Promise<string> {
  if (!isSecureContext) throw new Error('Browsers allow copying only over HTTPS. Select the text instead.');
  await navigator.clipboard.writeText(text);
  return 'Copied.';
}

export function Install(): VNode {
  const { name, snippet, package_url } = useView().site;
  const { data } = useLive<{ samples: Sample[] }>(`sites/${name}/samples?limit=1`, 1_000);
  const latest = data?.samples[0];
  const timing =
    typeof latest?.ttft_ms === 'number'
      ? `first token in ${formatValue('ttft_ms', latest.ttft_ms)}`
      : latest?.outcome;
  return (
    <>
      <p>Paste this into your chat page’s head, before its other scripts, and send a message.</p>
      <pre>{snippet}</pre>
      <Form action="Copy the tag" onSubmit={() => copy(snippet)} />
      <p>To bundle the probe, or to add the model and timings from your server, install the package.</p>
      <pre>npm install {package_url}</pre>
      <p class={latest ? 'change better' : 'note'} role="status">
        {latest
          ? `✓ Samples have arrived. The latest: ${formatTime(latest.time)}, ${timing}.`
          : data && 'Waiting for the first sample…'}
      </p>
    </>
  );
}
