/** The nearest-rank percentile. */
export const rank = (values: number[], percent: number): number =>
  values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil((percent * values.length) / 100) - 1)];

export async function medianMs(runs: number, work: () => unknown): Promise<number> {
  const times: number[] = [];
  while (times.length < runs) {
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return rank(times, 50);
}
