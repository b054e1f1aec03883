import OpenAI from 'openai';
import type { Setting } from './ui';

/** The tokens of the model's answer, for apps with a backend of their own. */
export async function* ask({ url, name }: Setting['model'], content: string): AsyncGenerator<string> {
  const client = new OpenAI({ baseURL: url, apiKey: 'unused' });
  const messages = [{ role: 'user' as const, content }];
  for await (const chunk of await client.chat.completions.create({ model: name, messages, stream: true })) {
    const token = chunk.choices[0]?.delta.content;
    if (token) yield token;
  }
}
