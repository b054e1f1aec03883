/** Runs cleanups when it ends. A test's context is one. */
export interface Lifetime {
  after(cleanup: () => unknown): void;
}

/** A lifetime for code that is not a test. */
export class Scope implements Lifetime {
  #cleanups: (() => unknown)[] = [];

  after(cleanup: () => unknown): void {
    this.#cleanups.push(cleanup);
  }

  async end(): Promise<void> {
    await Promise.all(this.#cleanups.splice(0).map((cleanup) => cleanup()));
  }
}
