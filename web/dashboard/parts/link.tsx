import type { ComponentChildren, VNode } from 'preact';
import { go } from '../view';

interface Props {
  href: string;
  children: ComponentChildren;
  current?: boolean;
  label?: string;
}

/** A real link, which a plain click follows without loading the page again. */
export function Link({ href, children, current, label }: Props): VNode {
  function follow(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(href);
  }
  return (
    <a href={href} onClick={follow} aria-current={current ? 'page' : undefined} aria-label={label}>
      {children}
    </a>
  );
}
