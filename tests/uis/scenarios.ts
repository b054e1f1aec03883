// What the user does in each scenario, and what the model answers.

import { DONE, delta, ROLE, type Step, say, usage } from '../support/replies';

export type Outcome = 'ok' | 'error' | 'stopped';

export interface Reply {
  steps: Step[];
  /** Found nowhere else on the page, so that its paint is the reply's. */
  firstWord: string;
  /** The reply is shown in full once this is. */
  ending: string;
  longestPauseMs: number;
}

export interface Turn {
  name: string;
  /** A message to type, or a button to press. */
  send: { message: string } | 'suggestion' | 'regenerate';
  /** Without one, the model answers 500. */
  reply?: Reply;
  outcome: Outcome;
}

const TOKEN_GAP_MS = 40;
const FINISH = delta({}, { choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] });

const words = (text: string): string[] => text.split(/(?= )/);

/** A number among `tokens` is an extra pause. */
function streamed(delayMs: number, tokens: (string | number)[]): Reply {
  const texts = tokens.filter((token) => typeof token === 'string');
  const paced = tokens.flatMap((token) => (typeof token === 'number' ? [token] : [say(token), TOKEN_GAP_MS]));
  return {
    steps: [ROLE, delayMs, ...paced, FINISH, usage(12, texts.length), DONE],
    firstWord: texts[0].replace(/^#+ /, ''),
    ending: texts.slice(-3).join('').trim(),
    longestPauseMs: TOKEN_GAP_MS + Math.max(0, ...tokens.filter((token) => typeof token === 'number')),
  };
}

const PROSE = {
  tides:
    'Gravity from the moon pulls the oceans into two bulges, and as the planet turns beneath them each coast meets high water about twice a day.',
  bread:
    'Yeast feeds on sugars in the flour and gives off gas, which the stretchy gluten traps, so the dough slowly swells into a light loaf.',
  sky: 'Sunlight holds every colour, but the air scatters short waves far more than long ones, so blue reaches your eyes from all directions at once.',
  bees: 'Foragers dance on the comb when they come home, and the angle and length of each run tell their sisters where the best flowers grow.',
  ice: 'Freezing locks water molecules into an open lattice that takes more room than the liquid did, which leaves the solid light enough to stay afloat.',
  leaves:
    'Chlorophyll breaks down as the days grow shorter, uncovering yellow and orange pigments that were there all summer, hidden under a much stronger shade of green.',
};

const prose = (topic: keyof typeof PROSE, delayMs: number): Reply => streamed(delayMs, words(PROSE[topic]));

const typed = (name: string, message: string, reply?: Reply, outcome: Outcome = 'ok'): Turn => ({
  name,
  send: { message },
  reply,
  outcome,
});

const LAVA =
  'Molten rock is lighter than the crust around it, so it rises through cracks until gas drives it out.';
const HEADED = ['## Volcanoes', '\n\n', 300, ...words(LAVA)];
const CHINESE = '鲸鱼 是 生活 在 海洋 里 的 哺乳 动物 ， 它们 用 肺 呼吸 ， 所以 必须 定时 浮出 水面 换气 。';
const ENDLESS = `Once ${Array.from({ length: 200 }, (_, day) => `on day ${day + 1} they sailed further,`).join(' ')}`;

export const SCENARIOS: Record<string, Turn[]> = {
  plain: [
    typed('after 600 ms', 'What causes tides?', prose('tides', 600)),
    typed('after 300 ms', 'Why does bread rise?', prose('bread', 300)),
    typed('after 5 s', 'Why is the sky blue?', prose('sky', 5000)),
    typed('with a pause', 'How do bees talk?', streamed(900, words(PROSE.bees).toSpliced(12, 0, 1500))),
    typed('after 450 ms', 'Why does ice float?', prose('ice', 450)),
  ],
  mixed: [
    typed('plain', 'What causes tides?', prose('tides', 600)),
    typed('one word', 'Capital of Portugal?', streamed(500, ['Lisbon'])),
    typed('heading', 'Tell me about lava', streamed(400, HEADED)),
    typed('500', 'How do bees talk?', undefined, 'error'),
    typed('Chinese', 'Describe whales in Chinese', streamed(700, CHINESE.split(' '))),
    typed('plain again', 'Why does bread rise?', prose('bread', 500)),
  ],
  buttons: [
    { name: 'suggestion', send: 'suggestion', reply: prose('leaves', 600), outcome: 'ok' },
    typed('plain', 'What causes tides?', prose('tides', 400)),
    { name: 'regenerate', send: 'regenerate', reply: prose('sky', 800), outcome: 'ok' },
    typed('stop', 'Tell me a long story', streamed(500, words(ENDLESS)), 'stopped'),
    typed('plain again', 'Why does bread rise?', prose('bread', 500)),
  ],
};
