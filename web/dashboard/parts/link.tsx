import type { ComponentChildren, VNode } from 'preact';
import { go } from '../state/address';

interface Props {
  href: string;
  children: ComponentChildren;
  current?: boolean;
  label?: string;
  class?: string;
}

/** A real link, which a plain click follows without loading the page again. */
export function Link({ href, children, current, label, class: look }: Props): VNode {
  function follow(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(href);
  }
  return (
    <a
      href={href}
      class={look}
      onClick={follow}
      aria-current={current ? 'page' : undefined}
      aria-label={label}
    >
      {children}
    </a>
  );
}

interface TabsProps {
  label: string;
  names: Record<string, string>;
  current?: string;
  hrefOf: (id: string) => string;
  class?: string;
}

/** A few views of one thing. */
export function Tabs({ label, names, current, hrefOf, class: look = 'tabs' }: TabsProps): VNode {
  return (
    <nav class={look} aria-label={label}>
      {Object.entries(names).map(([id, name]) => (
        <Link key={id} href={hrefOf(id)} current={id === current}>
          {name}
        </Link>
      ))}
    </nav>
  );
}
