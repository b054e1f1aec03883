import { scaleLinear, scaleLog, scaleTime } from 'd3-scale';
import { tickFormat } from '../words/format';
import { formatClock, formatDay } from '../words/times';
import type { Axis } from './plot';

export function linearAxis(least: number, most: number, format: Axis['format']): Axis {
  const scale = scaleLinear([least, most > least ? most : least + 1], [0, 1]);
  return { share: scale, ticks: (count) => scale.ticks(count), format };
}

/** From 0 to a little past the greatest of the values. */
export function metricAxis(metric: string, values: (number | null | undefined)[]): Axis {
  const most = 1.08 * Math.max(0, ...values.map((value) => value ?? 0));
  return linearAxis(0, most, tickFormat(metric, most));
}

export function shareAxis(most: number): Axis {
  return linearAxis(0, most, (share) => `${Number((100 * share).toFixed(1))}%`);
}

export function logAxis(metric: string, least: number, most: number): Axis {
  const scale = scaleLog([least, most], [0, 1]);
  const ticks = (count: number): number[] => {
    const leading = (digits: RegExp): number[] =>
      scale.ticks().filter((tick) => digits.test(tick.toExponential()));
    const choices = [leading(/./), leading(/^[125]e/), leading(/^[13]e/), leading(/^1e/)];
    return choices.find(({ length }) => length <= count + 2) ?? leading(/^1e/);
  };
  return { share: scale, ticks, format: tickFormat(metric, most) };
}

export function timeAxis(from: number, to: number): Axis {
  const scale = scaleTime([from, to], [0, 1]);
  const format = (time: number): string => {
    const clock = formatClock(time, time % 60_000 !== 0);
    return clock === '00:00' ? formatDay(time) : clock;
  };
  return { share: scale, ticks: (count) => scale.ticks(count).map(Number), format };
}
