import { bubble, type Render } from './marks';

type Delta = { content?: string; [field: string]: unknown };

export interface ChatOptions extends RequestInit {
  url?: string;
  renderOther?: (delta: Delta) => unknown;
}

/** Nothing in it says that it is a chat, so the probe has only the reply to go by. */
export const post = (url = '/api/reply', init: RequestInit = {}): Promise<Response> =>
  fetch(url, { method: 'POST', body: '{"q":"Hi"}', ...init });

export async function eachChunk(response: Response, visit: Render): Promise<void> {
  if (!response.body) throw new Error(`${response.url} has no body`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) await visit(read.value);
}

export function eachEvent<Data>(response: Response, visit: (data: Data) => unknown): Promise<void> {
  let rest = '';
  return eachChunk(response, async (chunk) => {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) if (line.startsWith('data: {')) await visit(JSON.parse(line.slice(6)));
  });
}

/** Posts, and gives `render` each piece of the answer and `renderOther` every other delta. */
export async function chat(
  render = bubble(),
  { url, renderOther, ...init }: ChatOptions = {},
): Promise<void> {
  await eachEvent<{ choices: { delta?: Delta }[] }>(await post(url, init), ({ choices }) => {
    const delta = choices[0]?.delta ?? {};
    return delta.content ? render(delta.content) : renderOther?.(delta);
  });
}
