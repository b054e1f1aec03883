import type { ComponentChildren, VNode } from 'preact';
import type { Live } from '../use-live';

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

/** What has been read, or that it is still being read, or why it could not be. */
export function Loaded<T>({
  live,
  children,
}: {
  live: Live<T>;
  children: (data: T) => ComponentChildren;
}): VNode {
  if (live.error) return <Failure message={live.error.message} />;
  if (live.data) return <>{children(live.data)}</>;
  return (
    <p class="empty" aria-busy="true">
      Loading…
    </p>
  );
}

export function Failure({ message }: { message: string }): VNode {
  return (
    <p class="error" role="alert">
      {message}
    </p>
  );
}

export function Empty({ children }: { children?: ComponentChildren }): VNode {
  return <p class="empty">{children ?? 'No turns here have this measurement.'}</p>;
}

/** Wide content, which scrolls sideways on a phone. */
export function Scroll({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <section class="scroll" aria-label={`Table: ${label}`} tabIndex={0}>
      {children}
    </section>
  );
}

export function CsvLink({ path }: { path: string }): VNode {
  return (
    <a href={`/v1/${path}&format=csv`} download>
      CSV
    </a>
  );
}
