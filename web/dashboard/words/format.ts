import type { Estimate } from '../generated/api';
import { isDuration } from './metrics';

type Maybe = number | null | undefined;

export function formatCount(count: number): string {
  return count.toLocaleString('en');
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

function digits(value: number, decimals: number, round = Math.round): string {
  // Twelve digits drop the error of the product, which would round a whole value outwards.
  const scaled = Number((value * 10 ** decimals).toPrecision(12));
  return (round(scaled) / 10 ** decimals).toLocaleString('en', { maximumFractionDigits: decimals });
}

/** To about three digits, as the collector's sentences spell it. */
export function formatDuration(ms: Maybe, round = Math.round): string {
  if (ms == null) return '–';
  if (ms < 999.5) return `${digits(ms, ms < 100 ? 1 : 0, round)} ms`;
  return `${digits(ms / 1000, ms < 10_000 ? 2 : 1, round)} s`;
}

export function formatValue(metric: string, value: Maybe, round = Math.round): string {
  if (value == null || isDuration(metric)) return formatDuration(value, round);
  return digits(value, value < 1 ? 3 : 1, round);
}

export function formatChange(value: Maybe, format: (size: number) => string = formatDuration): string {
  if (value == null) return '?';
  const size = format(Math.abs(value));
  return size === format(0) ? size : `${value < 0 ? '−' : '+'}${size}`;
}

/** With two digits, since such totals are rough. */
export function formatSeconds(seconds: number): string {
  const [amount, unit] =
    seconds < 120
      ? [seconds, 'second']
      : seconds < 7200
        ? [seconds / 60, 'minute']
        : [seconds / 3600, 'hour'];
  return counted(Number(amount.toPrecision(2)), unit);
}

export function formatShare(share: Maybe): string {
  if (share == null || Number.isNaN(share)) return '–';
  return share > 0 && share < 0.0005 ? '<0.1%' : `${(Math.round(1000 * share) / 10).toFixed(1)}%`;
}

/** One figure, if both ends are spelled alike. */
export function formatRange(low: string, high: string): string {
  return low === high && low !== '?' ? low : `${low} to ${high}`;
}

/** Rounded outwards, so that it never looks surer than it is. */
export function formatInterval(metric: string, { value, low, high }: Estimate = {}): string {
  if (value == null) return '';
  const [from, to] = [formatValue(metric, low, Math.floor), formatValue(metric, high, Math.ceil)];
  if (high == null) return low == null ? 'too few to bound' : `${from} or more`;
  return low == null ? `up to ${to}` : formatRange(from, to);
}

/** All ticks of an axis that reaches `most` have one unit. */
export function tickFormat(metric: string, most: number): (tick: number) => string {
  if (!isDuration(metric)) return (tick) => digits(tick, 3);
  return most < 1000 ? (tick) => `${digits(tick, 1)} ms` : (tick) => `${digits(tick / 1000, 3)} s`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** For the middle of a sentence. An abbreviation stays as it is. */
export function lowered(name: string): string {
  return name.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase());
}

export function listed(items: string[], type: Intl.ListFormatType = 'conjunction'): string {
  return new Intl.ListFormat('en-GB', { type }).format(items);
}
