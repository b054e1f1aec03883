// A chat app with the npm package and the providers' own clients.

import { useChat } from '@ai-sdk/react';
import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { createElement, useLayoutEffect } from 'react';
import { createRoot } from 'react-dom/client';
import { init, label } from 'ttft';

// Made before `init()`, as in an app that waits for consent.
const client = { baseURL: `${location.origin}/v1`, apiKey: 'none', dangerouslyAllowBrowser: true };
const openai = new OpenAI(client);
const anthropic = new Anthropic({ ...client, baseURL: location.origin });
label({ plan: 'pro' });
init({ site: 'shop', endpoint: '/rum/v1/samples' });

const question = { model: 'm', max_tokens: 9, messages: [{ role: 'user', content: 'Hello' }] };

window.askOpenAi = async () => {
  const render = bubble();
  for await (const { choices } of await openai.chat.completions.create({ ...question, stream: true })) {
    if (choices[0]?.delta.content) render(choices[0].delta.content);
  }
};

window.askAnthropic = () => anthropic.messages.stream(question).on('text', bubble()).done();

function Chat() {
  const { messages, sendMessage, status } = useChat();
  window.askAiSdk = () => sendMessage({ text: 'Hello' });
  const texts = messages.map(({ parts }) => parts.map((part) => part.text ?? '').join(''));
  useLayoutEffect(() => {
    if (texts[1]) shown();
  });
  // The key makes React throw the messages away and build them again.
  const bubbles = texts.map((text, index) => createElement('p', { key: index }, text));
  return createElement('div', { key: status }, bubbles);
}

createRoot(add('<div></div>')).render(createElement(Chat));
