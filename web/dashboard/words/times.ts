// Times, on the reader's own clock.

type Time = string | number;

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;

function two(value: number): string {
  return String(value).padStart(2, '0');
}

/** The browser's zone, or its offset if it knows no name for it. */
export function timeZone(): string {
  const name: string | undefined = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (name && !/unknown|^SystemV/i.test(name)) return name;
  const west = new Date().getTimezoneOffset();
  return `${west > 0 ? '-' : '+'}${two(Math.trunc(Math.abs(west) / 60))}:${two(Math.abs(west) % 60)}`;
}

/** Such as `2026-12-01T14:05:09`. */
export function localIso(time: Time): string {
  const date = new Date(time);
  return new Date(+date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

export function formatClock(time: Time, hasSeconds = false): string {
  return new Date(time).toLocaleTimeString('en', { ...CLOCK, second: hasSeconds ? '2-digit' : undefined });
}

export function formatDay(time: Time, hasYear = false): string {
  const year = hasYear || new Date(time).getFullYear() !== new Date().getFullYear() ? 'numeric' : undefined;
  return new Date(time).toLocaleDateString('en', { month: 'short', day: 'numeric', year });
}

function isSameDay(one: Time, other: Time): boolean {
  return new Date(one).toDateString() === new Date(other).toDateString();
}

/** With its day, unless that is today. */
export function formatTime(time: Time, hasSeconds = false): string {
  const clock = formatClock(time, hasSeconds);
  return isSameDay(time, Date.now()) ? clock : `${formatDay(time)}, ${clock}`;
}

/** Such as `Since 14:05`, or `From 14:05 to 15:10`. */
export function formatStretch(from: Time, to?: Time | null): string {
  if (!to) return `Since ${formatTime(from)}`;
  if (formatTime(from) === formatTime(to)) return `At ${formatTime(from)}`;
  const end = isSameDay(from, to) ? formatClock(to) : `${formatDay(to)}, ${formatClock(to)}`;
  return `From ${formatTime(from)} to ${end}`;
}

/** A period, always with its year. Whole days need no clock. */
export function formatSpan(from: number, to?: number): string {
  const full = (time: number): string => `${formatDay(time, true)}, ${formatClock(time)}`;
  if (to === undefined) return `Since ${full(from)}`;
  if ([from, to].every((time) => localIso(time).endsWith('T00:00:00'))) {
    const days = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', year: 'numeric' });
    return days.formatRange(from, Math.max(from, to - 1));
  }
  return `${full(from)} – ${isSameDay(from, to) ? formatClock(to) : full(to)}`;
}
