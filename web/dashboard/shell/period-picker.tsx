import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Site } from '../generated/api';
import { Failure } from '../parts/card';
import { Link } from '../parts/link';
import { Popover } from '../parts/popover';
import { go } from '../state/address';
import { iso, Period } from '../state/period';
import { useView } from '../state/view';
import { localIso, timeZone } from '../words/times';

const PRESETS = ['1h', '6h', '24h', '7d', '14d', '30d', '90d'];

function presetsOf({ retention_days, history_days }: Site): string[] {
  return Math.max(retention_days, history_days ?? 0) > 90 ? [...PRESETS, '365d'] : PRESETS;
}

/** As a field for a date and a time holds it. */
function fieldValue(time: number): string {
  return Number.isNaN(time) ? '' : localIso(time).slice(0, 16);
}

function dayAfter(day: string): number {
  const date = new Date(`${day}T00:00`);
  return date.setDate(date.getDate() + 1);
}

function Range({ close }: { close: () => void }): VNode {
  const view = useView();
  const { endMs, lengthMs } = view.period;
  const [from, setFrom] = useState(fieldValue(endMs - lengthMs));
  const [to, setTo] = useState(fieldValue(endMs));
  const [mistake, setMistake] = useState<string>();
  // The fields serve alone if the calendar cannot be loaded.
  useEffect(() => void import('cally').catch(() => {}), []);
  const [start, end] = [Date.parse(from), Date.parse(to)];

  function pickDays({ target }: Event): void {
    const [first, last = ''] = (target as HTMLInputElement).value.split('/');
    setFrom(`${first}T00:00`);
    setTo(fieldValue(dayAfter(last)));
    setMistake(undefined);
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (Number.isNaN(start + end)) setMistake('Give both ends a day and a time.');
    else if (start >= end) setMistake('Make the end later than the start.');
    else if (start >= Date.now()) setMistake('Make the start earlier than now.');
    else {
      close();
      go(view.href({ since: null, from: iso(start), to: iso(end) }));
    }
  }

  const field = (label: string, value: string, set: (value: string) => void): VNode => (
    <label>
      {label}{' '}
      <input type="datetime-local" value={value} onInput={(event) => set(event.currentTarget.value)} />
    </label>
  );
  const days = start < end ? [start, end - 1].map((time) => localIso(time).slice(0, 10)).join('/') : '';
  return (
    <form class="stack" onSubmit={submit} noValidate>
      <calendar-range value={days} max={localIso(Date.now()).slice(0, 10)} locale="en" onChange={pickDays}>
        <span slot="previous">
          <span aria-hidden="true">‹</span>
          <span class="unseen">Month before</span>
        </span>
        <span slot="next">
          <span aria-hidden="true">›</span>
          <span class="unseen">Month after</span>
        </span>
        <calendar-month />
      </calendar-range>
      {field('From', from, setFrom)}
      {field('Until', to, setTo)}
      {mistake && <Failure message={mistake} />}
      <p class="note">Times are in {timeZone()}.</p>
      <div class="row end">
        <button type="button" onClick={close}>
          Cancel
        </button>
        <button type="submit">Show</button>
      </div>
    </form>
  );
}

export function PeriodPicker(): VNode {
  const view = useView();
  return (
    <Popover label="Period" value={view.period.name}>
      {(close) => (
        <div class="periods">
          {/* biome-ignore lint/a11y/useKeyWithClickEvents: Enter on a link is a click */}
          <nav class="menu" aria-label="Periods" onClick={close}>
            {presetsOf(view.site).map((since) => (
              <Link
                key={since}
                href={view.href({ since, from: null, to: null })}
                current={since === view.period.since && !view.period.to}
              >
                {new Period(since, null, null).name}
              </Link>
            ))}
          </nav>
          <Range close={close} />
        </div>
      )}
    </Popover>
  );
}
