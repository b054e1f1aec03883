import * as dialog from '@zag-js/dialog';
import { normalizeProps, useMachine } from '@zag-js/preact';
import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { Shared, useShared } from '../state/shared';

interface Props {
  title: string;
  /** Without it, the dialog cannot be closed. */
  onClose?: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, children }: Props): VNode {
  const service = useMachine(dialog.machine, {
    id: useId(),
    open: true,
    // The second press of a double click would close what the first has opened.
    closeOnInteractOutside: false,
    onOpenChange: ({ open }) => open || onClose?.(),
  });
  const api = dialog.connect(service, normalizeProps);
  return (
    <div {...api.getPositionerProps()} class="backdrop">
      <div {...api.getContentProps()} class="dialog">
        <h2 {...api.getTitleProps()}>{title}</h2>
        {children}
      </div>
    </div>
  );
}

interface Question {
  title: string;
  /** What follows from a yes. */
  consequence: string;
  action: string;
}

const asked = new Shared<(Question & { answer: (isYes: boolean) => void }) | undefined>(undefined);

export function confirmed(question: Question): Promise<boolean> {
  asked.value?.answer(false);
  return new Promise<boolean>((answer) => asked.set({ ...question, answer }));
}

/** Shows what `confirmed` asks. */
export function Confirmation(): VNode | null {
  const question = useShared(asked);
  if (!question) return null;
  const answer = (isYes: boolean): void => {
    asked.set(undefined);
    question.answer(isYes);
  };
  return (
    <Dialog title={question.title} onClose={() => answer(false)}>
      <p>{question.consequence}</p>
      <div class="row end">
        <button type="button" onClick={() => answer(false)}>
          Cancel
        </button>
        <button type="button" class="danger" onClick={() => answer(true)}>
          {question.action}
        </button>
      </div>
    </Dialog>
  );
}
