// The `Server-Timing` header that the probe reads.

import type { ServerFields } from './types.ts';

const PHASES = ['queue', 'retrieval', 'tokenize', 'prefill'] as const;
const DESCRIPTIONS = ['model', 'backend', 'backend_release', 'cache', 'inflight', 'trace_id'] as const;

/** A header holds only ASCII, and a character outside it would make the response throw. */
const isHeaderText = (text: string): boolean => /^[ -~]+$/.test(text);

export function serverTiming(fields: ServerFields, msToHeaders: number): string {
  const metrics = [`headers;dur=${msToHeaders.toFixed(1)}`];
  for (const phase of PHASES) {
    const duration = fields[`${phase}_ms`];
    if (duration !== undefined) metrics.push(`${phase};dur=${duration.toFixed(1)}`);
  }
  for (const name of DESCRIPTIONS) {
    const text = `${fields[name] ?? ''}`;
    if (isHeaderText(text)) metrics.push(`${name};desc=${JSON.stringify(text)}`);
  }
  return metrics.join(', ');
}
