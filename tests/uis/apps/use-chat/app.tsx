import { useChat } from '@ai-sdk/react';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const SUGGESTION = 'Why do leaves turn?';

function Chat() {
  const { messages, sendMessage, regenerate, stop, status, error } = useChat();
  const [input, setInput] = useState('');
  const isBusy = status === 'submitted' || status === 'streaming';

  return (
    <main>
      {messages.map(({ id, role, parts }) => (
        <div key={id} style={{ whiteSpace: 'pre-wrap' }}>
          {role === 'user' ? 'User: ' : 'AI: '}
          {parts.map((part) => (part.type === 'text' ? part.text : null))}
        </div>
      ))}
      {status === 'submitted' && <div>Thinking…</div>}
      {error && <div>Something went wrong.</div>}
      {messages.length === 0 && (
        <button type="button" onClick={() => sendMessage({ text: SUGGESTION })}>
          {SUGGESTION}
        </button>
      )}
      {isBusy && (
        <button type="button" onClick={() => stop()}>
          Stop
        </button>
      )}
      {!isBusy && messages.length > 0 && (
        <button type="button" onClick={() => regenerate()}>
          Regenerate
        </button>
      )}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          sendMessage({ text: input });
          setInput('');
        }}
      >
        <input value={input} onChange={(event) => setInput(event.target.value)} placeholder="Your message" />
        <button type="submit" disabled={isBusy}>
          Send
        </button>
      </form>
    </main>
  );
}

createRoot(document.getElementById('root') as HTMLElement).render(<Chat />);
