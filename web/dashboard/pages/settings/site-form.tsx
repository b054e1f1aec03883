import type { VNode } from 'preact';
import { call } from '../../data/api';
import { change } from '../../data/use-live';
import type { SettingsChange, Site } from '../../generated/api';
import { Card } from '../../parts/card';
import { confirmed } from '../../parts/dialog';
import { Around, Choice, Field, Form, Mistake, refuseConflicts } from '../../parts/form';
import { MetricPicker } from '../../parts/pickers';
import { useDraft } from '../../state/drafts';
import { useView } from '../../state/view';
import { counted } from '../../words/format';
import { metricName } from '../../words/metrics';
import { readNumber } from '../../words/typed';
import { readOrigins } from './origins';

const PRECISIONS = {
  city: 'City and network',
  subdivision: 'Region',
  country: 'Country',
  continent: 'Continent',
  none: 'None',
};
const BLAME = {
  origins: /origin|did you mean/,
  dropped_fields: /dropped/,
  trace_url: /trace_url/,
  history_days: /history_days/,
  history_tags: /history_tags/,
  allowed_tags: /allowed_tags/,
  timezone: /timezone/,
};
const MOST_DAYS = 3650;

type Fields = Record<Exclude<keyof SettingsChange, 'summary_to'>, string>;

function fieldsOf(site: Site): Fields {
  return {
    origins: site.origins.join('\n'),
    retention_days: String(site.retention_days),
    headline_metric: site.headline_metric,
    trace_url: site.trace_url ?? '',
    location_precision: site.location_precision,
    dropped_fields: site.dropped_fields.join(', '),
    history_days: String(site.history_days ?? ''),
    history_tags: site.history_tags?.join(', ') ?? '',
    allowed_tags: site.allowed_tags?.join(', ') ?? '',
    daily_cap: String(site.daily_cap ?? ''),
    timezone: site.timezone ?? '',
    goodput_target: `${Number((100 * (site.goodput_target ?? 0)).toFixed(4))}%`,
  };
}

const readList = (typed: string): string[] => typed.split(/[\s,;]+/).filter(Boolean);

function readDays(field: string, typed: string): number {
  const days = readNumber(typed.replace(/d(ays?)?\s*$/i, ''));
  if (days && Number.isInteger(days) && days <= MOST_DAYS) return days;
  throw new Mistake(field, 'Give a whole number of days, from 1 to 3,650.');
}

/** From what is typed to what the API takes. */
const READERS: Record<string, (typed: string) => unknown> = {
  origins: readOrigins,
  dropped_fields: readList,
  history_tags: readList,
  allowed_tags: readList,
  retention_days: (typed) => readDays('retention_days', typed),
  history_days: (typed) => (/^\s*0?\s*$/.test(typed) ? 0 : readDays('history_days', typed)),
  daily_cap(typed) {
    const cap = readNumber(typed.trim() || '0');
    if (cap !== undefined && Number.isInteger(cap) && cap < 2 ** 31) return cap;
    throw new Mistake('daily_cap', 'Give a whole number of turns, or nothing for no cap.');
  },
  goodput_target(typed) {
    const percent = readNumber(typed.replace('%', ''));
    if (percent && percent >= 50 && percent <= 99.99) return Number((percent / 100).toFixed(6));
    throw new Mistake('goodput_target', 'Give a share from 50% to 99.99%.');
  },
  trace_url(typed) {
    if (/^\s*(https?:\/\/.*\{trace_id\}.*)?$/i.test(typed)) return typed.trim();
    throw new Mistake('trace_url', 'Start it with https://, and write {trace_id} where the trace’s id goes.');
  },
};

/** What a change would delete, in words. */
function losses(edits: SettingsChange, now: Site): string[] {
  const kept = edits.retention_days ?? now.retention_days;
  const reach = Math.max(kept, edits.history_days ?? now.history_days ?? 0);
  const tags = (now.history_tags ?? []).filter((tag) => edits.history_tags?.includes(tag) === false);
  return [
    reach < Math.max(now.retention_days, now.history_days ?? 0) &&
      `Turns older than ${counted(reach, 'day')} will be deleted`,
    kept < Math.min(now.retention_days, reach) &&
      `Turns older than ${counted(kept, 'day')} will lose their ids, timelines and unlisted tags`,
    tags.length > 0 && !!now.history_days && `History will lose ${tags.join(' and ')}`,
  ].flatMap((loss) => (loss ? `${loss} within the hour, for good.` : []));
}

/** Asks about each change that loses turns. */
async function isMeant(edits: SettingsChange, now: Site): Promise<boolean> {
  const refusing = {
    title: 'Refuse every page?',
    consequence:
      'With no origin, the turns of all pages are refused, and lost. To take those of any page, write * instead.',
    action: 'Refuse every page',
  };
  if (edits.origins?.length === 0 && !(await confirmed(refusing))) return false;
  const consequence = losses(edits, now).join(' ');
  return !consequence || confirmed({ title: 'Delete older turns?', consequence, action: 'Delete them' });
}

export function SiteForm(): VNode {
  const { site } = useView();
  const path = `sites/${site.name}`;
  const draft = useDraft(path, fieldsOf(site));

  /** Sends only what was edited, so that other people's changes stay. */
  async function save(): Promise<string> {
    const typed = Object.entries(draft.values).filter(([name]) => draft.edited.includes(name));
    const edits: SettingsChange = Object.fromEntries(
      typed.map(([name, value]) => [name, (READERS[name] ?? String)(value)]),
    );
    if (typed.length === 0) return 'Nothing has changed.';
    if (!(await isMeant(edits, await call<Site>(path)))) return 'Not saved.';
    // Read once more, since a question can stay open for long.
    await refuseConflicts(draft.on(fieldsOf(await call<Site>(path))));
    await change('PATCH', path, edits);
    return draft.discardSent() ? 'Saved.' : 'Your earlier changes are saved.';
  }

  const discard = draft.edited.length > 0 && (
    <>
      <button type="button" onClick={() => draft.discard()}>
        Discard
      </button>
      <span class="note">Not saved yet.</span>
    </>
  );
  return (
    <Card title="Site">
      <Form draft={draft} action="Save" onSubmit={save} blame={BLAME} beside={discard}>
        <Field
          name="origins"
          label="Origins"
          lines={3}
          hint="The pages that may send turns, one to a line. * takes any."
        />
        <Around
          name="headline_metric"
          label="Headline metric"
          say={metricName}
          hint="First answer suits a reasoning model, and Final answer an agent."
        >
          {({ id }) => (
            <MetricPicker
              id={id}
              label="Headline metric"
              value={draft.values.headline_metric}
              onPick={(it) => draft.set('headline_metric', it)}
            />
          )}
        </Around>
        <Field
          name="goodput_target"
          label="Target"
          hint="The share of turns that should be within objective. The rest is the error budget."
        />
        <Field
          name="timezone"
          label="Time zone"
          example="Europe/Berlin"
          hint="For what is usual, and the weekly summary."
        />
        <Field
          name="trace_url"
          label="Trace URL"
          example="https://traces.example/{trace_id}"
          hint="Links each turn to its trace."
        />
        <Field name="retention_days" label="Days to keep turns" />
        <Field
          name="history_days"
          label="Days of history"
          example="400"
          hint="Older turns stay in reports until then, without their ids, traces and timelines."
        />
        <Field name="history_tags" label="Tags kept in history" example="plan, env" />
        <Choice name="location_precision" label="Finest place stored" names={PRECISIONS} />
        <Field name="dropped_fields" label="Fields not stored" example="trace_id, tags" />
        <Field name="allowed_tags" label="Tags stored" hint="Others are discarded. * takes any." />
        <Field name="daily_cap" label="Most turns a day" hint="Later ones are refused until midnight UTC." />
      </Form>
    </Card>
  );
}
