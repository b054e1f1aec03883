export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export const frame = (): Promise<number> => new Promise(requestAnimationFrame);

/** Keeps the main thread busy. */
export function block(ms: number): void {
  for (const end = performance.now() + ms; performance.now() < end; );
}
