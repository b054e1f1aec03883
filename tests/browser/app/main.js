// A chat app with the npm package and the providers' own clients.

import { useChat } from '@ai-sdk/react';
import Anthropic from '@anthropic-ai/sdk';
import { Client } from '@langchain/langgraph-sdk';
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

function agentBubble() {
  const render = bubble();
  return (text) => {
    render(text);
    if (text.includes('Shipped')) shown('final');
  };
}

const TOOL_MS = { orders: 300, search: 900 };
const runTool = (name) => sleep(TOOL_MS[name]).then(() => 'secret result');

window.runOpenAiTools = () => {
  const tools = Object.keys(TOOL_MS).map((name) => ({
    type: 'function',
    function: { name, parameters: {}, function: () => runTool(name) },
  }));
  return openai.chat.completions
    .runTools({ ...question, tools, stream: true })
    .on('content', agentBubble())
    .done();
};

window.runAnthropicTools = async () => {
  const tools = [{ name: 'search', input_schema: { type: 'object' }, run: () => runTool('search') }];
  const render = agentBubble();
  for await (const step of anthropic.beta.messages.toolRunner({ ...question, tools, stream: true })) {
    await step.on('text', render).done();
  }
};

window.runLangGraph = async (apiUrl) => {
  const render = agentBubble();
  const options = { input: { messages: question.messages }, streamMode: ['messages-tuple', 'values'] };
  for await (const { event, data } of new Client({ apiUrl }).runs.stream(null, 'agent', options)) {
    if (event === 'messages' && data[0].type !== 'tool' && data[0].content) render(data[0].content);
  }
};

function Chat() {
  const { messages, sendMessage, status, stop } = useChat();
  document.querySelector('#stop').onclick = stop;
  window.askAiSdk = () => sendMessage({ text: 'Hello' });
  const texts = messages.map(({ parts }) => parts.map((part) => part.text ?? '').join(''));
  useLayoutEffect(() => {
    if (texts[1]) shown();
    if (texts[1]?.includes('Shipped')) shown('final');
  });
  // The key makes React throw the messages away and build them again.
  const bubbles = texts.map((text, index) => createElement('p', { key: index }, text));
  return createElement('div', { key: status }, bubbles);
}

createRoot(add('<div></div>')).render(createElement(Chat));
