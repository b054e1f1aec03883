import type { Estimate } from './generated/api';
import { isDuration } from './metrics';

const SECONDS_FROM_MS = 10_000;

export function formatCount(count: number): string {
  return count.toLocaleString('en');
}

function digits(value: number, most: number): string {
  return value.toLocaleString('en', { maximumFractionDigits: most });
}

export function formatValue(metric: string, value: number | null | undefined): string {
  if (value == null) return '–';
  const size = Math.abs(value);
  if (!isDuration(metric)) return digits(value, size < 1 ? 3 : 1);
  return size < SECONDS_FROM_MS ? `${digits(value, size < 100 ? 1 : 0)} ms` : `${digits(value / 1000, 1)} s`;
}

export function formatChange(metric: string, value: number | null | undefined): string {
  if (value == null) return '?';
  const size = formatValue(metric, Math.abs(value));
  return size === formatValue(metric, 0) ? size : `${value < 0 ? '−' : '+'}${size}`;
}

/** With two digits, since such totals are rough. */
export function formatSeconds(seconds: number): string {
  const [amount, unit] =
    seconds < 120
      ? [seconds, 'seconds']
      : seconds < 7200
        ? [seconds / 60, 'minutes']
        : [seconds / 3600, 'hours'];
  return `${amount.toLocaleString('en', { maximumSignificantDigits: 2 })} ${unit}`;
}

export function formatShare(share: number | null | undefined): string {
  if (share == null || Number.isNaN(share)) return '–';
  return share > 0 && share < 0.0005 ? '<0.1%' : `${(Math.round(1000 * share) / 10).toFixed(1)}%`;
}

/** One figure, if both ends are spelled alike. */
export function formatRange(low: string, high: string, between = ' to '): string {
  return low === high && low !== '?' ? low : `${low}${between}${high}`;
}

/** Rounded outwards, so that it never looks surer than it is. */
export function formatInterval(metric: string, { value, low, high }: Estimate): string {
  if (value == null) return '';
  const unit = isDuration(metric) && value >= SECONDS_FROM_MS ? 1000 : 1;
  const scale = value / unit < 100 ? 10 : 1;
  const bound = (known: Estimate['low'], round: (value: number) => number): string =>
    known == null ? '?' : digits(round((known / unit) * scale) / scale, 1);
  return formatRange(bound(low, Math.floor), bound(high, Math.ceil), '–');
}

export function formatTime(time: string | number): string {
  return new Date(time).toLocaleString('en', {
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });
}
