import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type Message, runPretendTool, streamReply } from './reply';

export function Chat({ model }: { model: string }): VNode {
  const [messages, setMessages] = useState<Message[]>([]);
  const [running, setRunning] = useState<AbortController>();
  const [failure, setFailure] = useState('');
  const [runningTool, setRunningTool] = useState<string>();

  async function answer(asked: Message[], signal: AbortSignal): Promise<void> {
    let [replied, reply, called] = [asked, '', ''];
    for await (const { text = '', tool } of streamReply(asked, signal)) {
      reply += text;
      called = tool ?? called;
      replied = [...asked, { role: 'assistant', content: reply }];
      setMessages(replied);
    }
    if (!called) return;
    setRunningTool(called);
    const result = await runPretendTool(signal).finally(() => setRunningTool(undefined));
    await answer([...replied, result], signal);
  }

  async function send(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const content = String(new FormData(form).get('message')).trim();
    if (running || !content) return;
    form.reset();

    const asked: Message[] = [...messages, { role: 'user', content }];
    const stop = new AbortController();
    setMessages(asked);
    setRunning(stop);
    setFailure('');
    try {
      await answer(asked, stop.signal);
    } catch (error) {
      if (!stop.signal.aborted) setFailure((error as Error).message);
    }
    setRunning(undefined);
  }

  return (
    <section class="card">
      <h2>Chat with {model}</h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <div class="log" role="log" aria-label="Conversation" tabIndex={0}>
        <div>
          {messages
            .filter(({ role }) => role !== 'tool')
            .map(({ role, content }, position) => (
              <p class={`message ${role}`} key={position}>
                {content}
              </p>
            ))}
          {running && messages.at(-1)?.role === 'user' && <p class="message quiet">Waiting…</p>}
          {runningTool && <p class="message quiet">Running the pretend tool {runningTool}…</p>}
          {failure && <p class="message error">{failure}</p>}
        </div>
      </div>
      <form class="inline" onSubmit={send}>
        <input name="message" aria-label="Message" placeholder="Say anything" autocomplete="off" />
        {running ? (
          <button key="stop" type="button" onClick={() => running.abort()}>
            Stop
          </button>
        ) : (
          <button key="send" type="submit">
            Send
          </button>
        )}
      </form>
    </section>
  );
}
