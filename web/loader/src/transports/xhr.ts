// Watches `XMLHttpRequest`.

import type { Ending } from '../facts.ts';
import { listen } from '../guard.ts';
import { end, received } from './call.ts';
import { onCall } from './patch.ts';
import { type Begun, begin, reportHeaders, responded } from './request.ts';
import { traceparent } from './trace.ts';

/** One use of an object, from its `open()` on. */
interface Use {
  method: string;
  url: string;
  headers: Record<string, string>;
  request?: Begun;
  isRead?: boolean;
  seen: number;
}

const uses = new WeakMap<XMLHttpRequest, Use>();

function finish(xhr: XMLHttpRequest, ending: Ending): void {
  const use = uses.get(xhr);
  if (!use?.request) return;
  end(use.request, ending);
  use.request = undefined;
}

function read(xhr: XMLHttpRequest): void {
  const use = uses.get(xhr);
  if (!use?.request || !xhr.status) return;
  // Asking for a header that is not exposed would log an error in the page's console.
  const header = (name: string) => xhr.getAllResponseHeaders().match(RegExp(`^${name}: (.*)`, 'im'))?.[1];
  use.isRead ??= responded(use.request, xhr.status, header);
  if (use.isRead) {
    const body = xhr.responseType === 'json' && xhr.response ? JSON.stringify(xhr.response) : xhr.response;
    const length = body?.length ?? body?.byteLength;
    if (length > use.seen) {
      received(use.request, body.slice(use.seen));
      use.seen = length;
    }
  }
  // Before the page's own `load` handler, which may start the next request.
  if (xhr.readyState === 4) finish(xhr, 'done');
}

export function watchXhr(): void {
  const { prototype } = XMLHttpRequest;
  onCall(prototype, 'open', (xhr, method: string, url: string) => {
    if (!uses.has(xhr)) {
      for (const type of ['readystatechange', 'progress']) listen(xhr, type, () => read(xhr));
      listen(xhr, 'error', () => finish(xhr, 'failed'));
      listen(xhr, 'timeout', () => finish(xhr, 'timeout'));
      listen(xhr, 'abort', () => finish(xhr, 'aborted'));
    }
    read(xhr);
    finish(xhr, 'aborted');
    uses.set(xhr, { method, url, headers: {}, seen: 0 });
  });
  onCall(prototype, 'setRequestHeader', (xhr, name: string, value: string) => {
    (uses.get(xhr) as Use).headers[name.toLowerCase()] = value;
  });
  onCall(prototype, 'send', (xhr, body: unknown) => {
    const use = uses.get(xhr) as Use;
    const header = (name: string) => use.headers[name];
    const trace = traceparent(use.url, body, header);
    if (trace) xhr.setRequestHeader('traceparent', trace);
    use.request = begin('xhr', use.url, use.method, body);
    reportHeaders(use.request, header);
  });
}
