import { useEffect, useState } from 'preact/hooks';

/** A value that outlives the components which show it. */
export class Shared<T> {
  readonly #changes = new EventTarget();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    this.#changes.dispatchEvent(new Event('change'));
  }

  watch(follow: () => void): () => void {
    this.#changes.addEventListener('change', follow);
    return () => this.#changes.removeEventListener('change', follow);
  }
}

export function useShared<T>(shared: Shared<T>): T {
  const [, setSeen] = useState(shared.value);
  useEffect(() => {
    const follow = (): void => setSeen(shared.value);
    follow();
    return shared.watch(follow);
  }, [shared]);
  return shared.value;
}
