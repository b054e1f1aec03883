// Watches `EventSource`.

import { isListening } from '../attention.ts';
import { guarded, listen } from '../guard.ts';
import { end, received } from './call.ts';
import { onCall, onConstruct } from './patch.ts';
import { begin, responded } from './request.ts';

export function watchEventSource(): void {
  onConstruct('EventSource', (source) => {
    const request = begin('eventsource', source.url, 'GET');
    let hasOpened = false;
    let latest: Event | undefined;

    // The decoder reads bytes, so the event is written out again.
    const read = guarded((event: Event) => {
      const { type, data } = event as MessageEvent<string | undefined>;
      if (data === undefined || !isListening) return;
      latest = event;
      received(request, `event:${type}\ndata:${data.replace(/\n/g, '\ndata:')}\n\n`);
    });
    const follow = (_: unknown, type: string): void =>
      EventTarget.prototype.addEventListener.call(source, type, read, true);

    listen(source, 'open', () => {
      hasOpened = true;
      responded(request, 200, (name) => (name === 'content-type' ? 'text/event-stream' : null));
    });
    // The same event says that a stream has ended and that it never began.
    listen(source, 'error', (event) => 'data' in event || end(request, hasOpened ? 'done' : 'failed'));
    follow(source, 'message');
    // Events with a name reach only those who ask for that name.
    onCall(source, 'addEventListener', follow);
    // A page that closes in answer to an event has seen the reply's end. At any other time it stops it.
    onCall(source, 'close', () => end(request, latest?.eventPhase ? 'closed' : 'aborted'));
  });
}
