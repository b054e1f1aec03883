import { EventSourceParserStream } from 'eventsource-parser/stream';

export interface Message {
  role: 'user' | 'assistant';
  content: string;
}

interface Chunk {
  choices?: { delta?: Partial<Record<'content' | 'reasoning' | 'reasoning_content', string | null>> }[];
  error?: string | { message?: string };
}

/** An ordinary streaming client. Nothing here knows about the probe. */
export async function* streamReply(messages: Message[], signal: AbortSignal): AsyncGenerator<string> {
  const response = await fetch('/demo/chat', {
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
  for (let event = await events.read(); !event.done; event = await events.read()) {
    if (event.value.data === '[DONE]') continue;
    const { choices, error }: Chunk = JSON.parse(event.value.data);
    if (error) throw new Error(typeof error === 'string' ? error : error.message);
    const delta = choices?.[0]?.delta;
    const text = delta?.content || delta?.reasoning_content || delta?.reasoning;
    if (text) yield text;
  }
}
