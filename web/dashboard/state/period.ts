import { formatSpan } from '../words/times';

export const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;
const UNITS: Record<string, [number, string]> = {
  m: [MINUTE_MS, 'minute'],
  h: [HOUR_MS, 'hour'],
  d: [DAY_MS, 'day'],
  w: [7 * DAY_MS, 'week'],
};

/** The change that takes the period out of a request. */
export const ALL_TIME = { since: null, from: null, to: null };

export function iso(time: number): string {
  return new Date(time).toISOString();
}

/** As the collector reads it: a time without a zone is in UTC. */
function readTime(time: string): number {
  return /^\d{12,}$/.test(time) ? Number(time) : Date.parse(/T[\d:.]+$/.test(time) ? `${time}Z` : time);
}

/** `since`, `from` and `to`, as a report takes them. */
export class Period {
  constructor(
    readonly since: string | null,
    readonly from: string | null,
    readonly to: string | null,
  ) {}

  get #counted(): [amount: number, unitMs: number, unit: string] | undefined {
    const [, amount, unit = ''] = this.since?.match(/^(\d+)([mhdw])$/) ?? [];
    return UNITS[unit] && [Number(amount), ...UNITS[unit]];
  }

  get endMs(): number {
    return this.to ? readTime(this.to) : Date.now();
  }

  get reachesNow(): boolean {
    return !this.to || this.endMs >= Date.now();
  }

  /** A day, if only the collector can read its spelling. */
  get lengthMs(): number {
    const [amount = 0, unitMs = 0] = this.#counted ?? [];
    const length = this.from ? this.endMs - readTime(this.from) : amount * unitMs;
    return length > 0 ? length : DAY_MS;
  }

  get name(): string {
    const counted = this.#counted;
    if (counted && !this.to) {
      const [amount, , unit] = counted;
      return amount === 1 ? `Last ${unit}` : `Last ${amount} ${unit}s`;
    }
    const start = this.from ? readTime(this.from) : counted ? this.endMs - this.lengthMs : Number.NaN;
    if (Number.isNaN(start + this.endMs)) return `${this.from ?? this.since} to ${this.to ?? 'now'}`;
    return formatSpan(start, this.to ? this.endMs : undefined);
  }

  /** For one with a start, the same hours of earlier days, and only as many as have passed. */
  get before(): { from: string | null; to: string } {
    const start = this.from ? readTime(this.from) : Number.NaN;
    if (Number.isNaN(start + this.endMs)) {
      const end = this.to ? this.endMs - this.lengthMs : Number.NaN;
      return { from: null, to: Number.isNaN(end) ? (this.since ?? '') : iso(end) };
    }
    // A day on which the clocks go back is an hour longer.
    const days = Math.max(1, Math.ceil((this.lengthMs - HOUR_MS) / DAY_MS));
    const earlier = (time: number): number => new Date(time).setDate(new Date(time).getDate() - days);
    const end = earlier(Math.max(start + 1, Math.min(Date.now(), this.endMs)));
    return { from: iso(earlier(start)), to: iso(Math.min(end, start)) };
  }

  get nameOfBefore(): string {
    if (this.from) return 'the same hours of the days before';
    return this.to ? 'the period before' : `the ${this.name.replace('Last ', '')} before`;
  }
}
