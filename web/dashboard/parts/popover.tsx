import * as popover from '@zag-js/popover';
import { normalizeProps, useMachine } from '@zag-js/preact';
import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';

interface Props {
  /** What it chooses. */
  label: string;
  /** What is chosen. */
  value: string;
  class?: string;
  children: (close: () => void) => ComponentChildren;
}

/** A button, and a panel that starts afresh each time it opens. */
export function Popover({ label, value, class: look = '', children }: Props): VNode {
  const positioning = { placement: 'bottom-end', overflowPadding: 8 } as const;
  const service = useMachine(popover.machine, { id: useId(), portalled: false, positioning });
  const api = popover.connect(service, normalizeProps);
  return (
    <>
      <button {...api.getTriggerProps()} class={`opener ${look}`} aria-label={`${label}: ${value}`}>
        <span>{value}</span>
      </button>
      <div {...api.getPositionerProps()}>
        <div {...api.getContentProps()} role="dialog" class="panel" aria-label={label}>
          {api.open && children(() => api.setOpen(false))}
        </div>
      </div>
    </>
  );
}
