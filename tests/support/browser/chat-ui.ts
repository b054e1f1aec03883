// A chat in no known format, over any transport: its server and its user. Its page is in ../in-page.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Transport } from '../in-page/chat-ui';
import type { Lifetime } from '../lifetime';
import { play, type Routes, type Step, whole } from '../replies';
import { acceptWebSockets } from '../websockets';
import { ENTER, type Tab } from './tab';
import type { Open, Setup } from './test';

export interface ChatSetup extends Setup {
  /** The words of each turn's reply, or a status where the reply answers the POST. The last stands for all that follow. */
  replies?: (string[] | number)[];
}

export const WORDS = 'Gravity from the moon pulls the oceans into two bulges'.split(/(?= )/);
/** Milliseconds until a reply's first word. */
export const START = 300;
const GAP = 60;

const paced = (words: string[], encode: (word: string) => Step): Step[] => [
  START,
  ...words.flatMap((word) => [encode(word), GAP]),
];

export async function openChat(
  open: Open,
  t: Lifetime,
  transport: Transport,
  { replies = [WORDS], ...setup }: ChatSetup = {},
): Promise<Tab> {
  let turn = 0;
  const next = () => replies[Math.min(turn++, replies.length - 1)] ?? [];
  const nextWords = () => {
    const words = next();
    if (typeof words === 'number') throw new Error(`A reply over ${transport} cannot be a status`);
    return words;
  };
  const routes: Routes = {
    '/plain': (request, response) => {
      const words = next();
      if (typeof words === 'number') return whole('Sorry about that', 'text/plain', words)(request, response);
      // To guess its type, Chromium would keep a short text from XHR until it ends.
      const headers = { 'content-type': 'text/plain', 'x-content-type-options': 'nosniff' };
      return play(response, paced(words, String), headers);
    },
    '/jobs': whole({ job: 1 }),
    '/events': (_, response) =>
      play(response, [
        ...paced(nextWords(), (word) => `event: piece\ndata: "${word}"\n\n`),
        'event: over\ndata: -\n\n',
      ]),
  };
  const tab = await open({ ...setup, routes: { ...routes, ...setup.routes } });
  acceptWebSockets(t, tab.site.server, (socket) =>
    socket.on('message', async (_, isBinary) => {
      await sleep(START);
      for (const piece of nextWords()) {
        socket.send(isBinary ? Buffer.from(piece) : JSON.stringify({ piece }));
        await sleep(GAP);
      }
    }),
  );
  await tab.run((transport) => window.startChatUi(transport), transport);
  return tab;
}

/** Types a message, and waits until `words` have been shown and have stood for a while. */
export async function converse(tab: Tab, words = WORDS, field = '#message'): Promise<void> {
  await tab.type(field, `Why tides?${ENTER}`);
  await tab.until(`() => log.lastChild.lastChild.textContent === ${JSON.stringify(words.join(''))}`);
  await tab.until(() => window.marks.token?.before);
  await sleep(700);
}
