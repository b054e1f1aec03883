import type { ComponentChildren, VNode } from 'preact';
import { readingProblem } from '../data/problems';
import type { Live } from '../data/use-live';

interface Props {
  title: string;
  note?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Card({ title, note, actions, children }: Props): VNode {
  return (
    <section class="card" aria-label={title}>
      <div class="card-head">
        <div>
          <h2>{title}</h2>
          {note && <p class="note">{note}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

interface LoadedProps<T> {
  live: Live<T>;
  children: (data: T) => ComponentChildren;
}

/** What has been read, or that it is still being read, or why it could not be. */
export function Loaded<T>({ live: { data, error }, children }: LoadedProps<T>): VNode {
  if (error?.isOutage) return <Empty>{readingProblem(error)}</Empty>;
  if (error) return <Failure message={readingProblem(error)} />;
  if (data !== undefined) return <>{children(data)}</>;
  return (
    <p class="empty" aria-busy="true">
      Loading…
    </p>
  );
}

export function Failure({ message, id }: { message: string; id?: string }): VNode {
  return (
    <p class="error" role="alert" id={id}>
      {message}
    </p>
  );
}

export function Empty({ children }: { children?: ComponentChildren }): VNode {
  return <p class="empty">{children ?? 'No turns here have this measurement.'}</p>;
}
