import type { Message } from '@langchain/langgraph-sdk';
import { useStream } from '@langchain/langgraph-sdk/react';
import { createRoot } from 'react-dom/client';

declare const API_URL: string;

const SUGGESTION = 'Why do leaves turn?';

function Chat() {
  const thread = useStream<{ messages: Message[] }>({
    apiUrl: API_URL,
    assistantId: 'agent',
    fetchStateHistory: true,
  });
  const send = (content: string) => thread.submit({ messages: [{ type: 'human', content }] });
  const regenerate = (message: Message) =>
    thread.submit(undefined, {
      checkpoint: thread.getMessagesMetadata(message)?.firstSeenState?.parent_checkpoint,
    });

  return (
    <main>
      {thread.messages.map((message) => (
        <div key={message.id}>
          <p>{message.content as string}</p>
          {message.type === 'ai' && (
            <button type="button" onClick={() => regenerate(message)}>
              Regenerate
            </button>
          )}
        </div>
      ))}
      {thread.messages.length === 0 && (
        <button type="button" onClick={() => send(SUGGESTION)}>
          {SUGGESTION}
        </button>
      )}
      {thread.error != null && <p>Something went wrong.</p>}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const message = new FormData(event.currentTarget).get('message') as string;
          event.currentTarget.reset();
          send(message);
        }}
      >
        <input type="text" name="message" autoComplete="off" />
        {thread.isLoading ? (
          <button key="stop" type="button" onClick={() => thread.stop()}>
            Stop
          </button>
        ) : (
          <button key="send" type="submit">
            Send
          </button>
        )}
      </form>
    </main>
  );
}

createRoot(document.getElementById('root') as HTMLElement).render(<Chat />);
