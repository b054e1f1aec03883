import type { VNode } from 'preact';
import { Legend } from '../../charts/marks';
import type { Figures, Report } from '../../generated/api';
import { isFew, limitOf } from '../../words/figures';
import { formatValue } from '../../words/format';
import { moreIs } from '../../words/metrics';

/** Where each shade ends, as a multiple of the objective, or of all turns' figure if there is none. */
const STEPS = { objective: [0.5, 1, 1.5, 2], overall: [0.5, 0.8, 1.25, 2] };

/** Fixed steps, so that places which are alike look alike, however small the spread. */
export class Shades {
  readonly #kind: keyof typeof STEPS;
  readonly #edges: number[];
  readonly #isFloor: boolean;

  constructor(
    readonly report: Report,
    readonly percentile: string,
    filters: string[],
  ) {
    const limit = limitOf(report.objectives, report.metric, filters);
    const reference = limit ?? report.total.percentiles[percentile]?.value ?? 0;
    this.#kind = limit === undefined ? 'overall' : 'objective';
    this.#isFloor = moreIs(report.metric) === 'better';
    this.#edges = STEPS[this.#kind].map((step) => (this.#isFloor ? reference / step : reference * step));
  }

  classOf(figures: Figures): string {
    const value = figures.percentiles[this.percentile]?.value;
    if (value == null || isFew(figures)) return 'shade-few';
    return `${this.#kind}-${this.#edges.filter((edge) => (this.#isFloor ? value < edge : value > edge)).length}`;
  }

  get note(): string {
    const objective = formatValue(this.report.metric, this.#edges[1]);
    return this.#kind === 'objective'
      ? `Against the objective of ${objective}.`
      : 'Against all turns, since this metric has no objective.';
  }

  legend(): VNode {
    const edges = this.#edges.map((edge) => formatValue(this.report.metric, edge));
    const [within, past] = this.#isFloor ? ['down to', 'under'] : ['up to', 'over'];
    const names = [...edges.map((edge) => `${within} ${edge}`), `${past} ${edges.at(-1)}`];
    const shades = names.map((name, at): [string, string] => [`${this.#kind}-${at}`, name]);
    return <Legend names={[...shades, ['shade-few', 'few turns']]} />;
  }
}
