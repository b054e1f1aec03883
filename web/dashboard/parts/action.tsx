import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { changeProblem } from '../data/problems';
import { Failure } from './card';

/** What it gives is shown afterwards. */
export type Work = () => Promise<string | undefined>;

interface Attempt {
  isBusy: boolean;
  said?: string;
  error?: Error;
}

/** Runs work, but never twice at once. */
export function useAttempt(): Attempt & { start: (work: Work) => Promise<void>; forget: () => void } {
  const [attempt, setAttempt] = useState<Attempt>({ isBusy: false });
  // State changes only with the next render, which a second press may come before.
  const isRunning = useRef(false);
  async function start(work: Work): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setAttempt({ isBusy: true });
    const outcome = await work().then(
      (said) => ({ said }),
      (error: Error) => ({ error }),
    );
    isRunning.current = false;
    setAttempt({ isBusy: false, ...outcome });
  }
  return { ...attempt, start, forget: () => setAttempt({ isBusy: isRunning.current }) };
}

interface Props {
  work: Work;
  label?: string;
  class?: string;
  children: ComponentChildren;
}

/** A button that does something which takes time and can fail. */
export function Action({ work, label, class: look, children }: Props): VNode {
  const { isBusy, said, error, start } = useAttempt();
  return (
    <span class="action">
      <button
        type="button"
        class={look}
        aria-label={label}
        aria-disabled={isBusy}
        onClick={() => start(work)}
      >
        {children}
      </button>
      <output class="note">{said}</output>
      {error && <Failure message={changeProblem(error)} />}
    </span>
  );
}

export function Copy({ text, children }: { text: string; children: ComponentChildren }): VNode {
  async function copy(): Promise<string> {
    if (!isSecureContext) throw new Error('Browsers allow copying only over HTTPS. Select the text instead.');
    await navigator.clipboard.writeText(text).catch(() => {
      throw new Error('The browser did not allow copying. Select the text instead.');
    });
    return 'Copied.';
  }
  return <Action work={copy}>{children}</Action>;
}

/** Lines to paste somewhere. */
export function Code({ text, label }: { text: string; label: string }): VNode {
  return (
    <div class="code">
      <pre>{text}</pre>
      <Copy text={text}>Copy {label}</Copy>
    </div>
  );
}
