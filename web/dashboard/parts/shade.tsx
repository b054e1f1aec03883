import type { VNode } from 'preact';
import { formatValue } from '../format';

const SHADES = 5;

/** Equal steps from the least value to the greatest, in one hue from light to dark. */
export class Shades {
  readonly least: number;
  readonly most: number;

  constructor(values: (number | null | undefined)[]) {
    const known = values.filter((value) => value != null);
    this.least = Math.min(...known);
    this.most = Math.max(...known);
  }

  classOf(value: number | null | undefined): string {
    if (value == null) return 'shade-few';
    const share = (value - this.least) / (this.most - this.least || 1);
    return `shade-${Math.min(SHADES - 1, Math.floor(share * SHADES))}`;
  }
}

export function ShadeLegend({ shades, metric }: { shades: Shades; metric: string }): VNode {
  return (
    <ul class="legend">
      {shades.least === shades.most && (
        <li>
          <i class="shade-0" /> {formatValue(metric, shades.least)}
        </li>
      )}
      {shades.least < shades.most && (
        <li>
          {formatValue(metric, shades.least)}
          <span class="ramp">
            {Array.from({ length: SHADES }, (_, shade) => (
              <i key={shade} class={`shade-${shade}`} />
            ))}
          </span>
          {formatValue(metric, shades.most)}
        </li>
      )}
      <li>
        <i class="shade-few" /> Few samples
      </li>
    </ul>
  );
}
