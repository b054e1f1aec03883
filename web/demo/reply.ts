import { EventSourceParserStream } from 'eventsource-parser/stream';

export interface Message {
  role: 'user' | 'assistant' | 'tool';
  content: string;
}

type Delta = Partial<Record<'content' | 'reasoning' | 'reasoning_content', string | null>> & {
  tool_calls?: { function?: { name?: string } }[] | null;
};

interface Chunk {
  choices?: { delta?: Delta }[];
  error?: string | { message?: string };
}

/** An ordinary streaming client. Nothing here knows about the probe. */
export async function* streamReply(
  messages: Message[],
  signal: AbortSignal,
): AsyncGenerator<{ text?: string; tool?: string }> {
  const response = await fetch('demo/chat', {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ messages, stream: true }),
    signal,
  });
  if (!response.ok || !response.body) throw new Error(await response.text());

  const events = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  let event = await events.read();
  if (event.done)
    throw new Error(
      'The upstream answered, but did not stream. Give --upstream a server that honours "stream": true.',
    );
  for (; !event.done; event = await events.read()) {
    if (event.value.data === '[DONE]') continue;
    const { choices, error }: Chunk = JSON.parse(event.value.data);
    if (error) throw new Error(typeof error === 'string' ? error : error.message);
    const delta = choices?.[0]?.delta;
    const text = delta?.content || delta?.reasoning_content || delta?.reasoning;
    const tool = delta?.tool_calls?.[0]?.function?.name;
    if (text) yield { text };
    if (tool) yield { tool };
  }
}

/** Stands in for a tool that takes some seconds. */
export function runPretendTool(signal: AbortSignal): Promise<Message> {
  return new Promise((resolve, reject) => {
    setTimeout(resolve, 1500 + 1500 * Math.random(), { role: 'tool', content: 'Nothing was found.' });
    signal.addEventListener('abort', () => reject(signal.reason));
  });
}
