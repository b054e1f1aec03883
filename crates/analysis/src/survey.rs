//! What a rule says of each group that it watches, going by the samples.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use jiff::{RoundMode, SignedDuration, Timestamp, TimestampRound, Unit};
use ttft_alert::{Measure, Period, Rule, Turns};
use ttft_api::{AlertKey, Observation, Standing, Survey, Watched};
use ttft_question::{Groups, Key, Question, Selection, Tally, off_the_runtime};
use ttft_sample::{Dimension, Filter, Number};

use crate::error::Error;
use crate::idle_rules::why_idle;
use crate::parameters::spell_key;
use crate::site::Site;

const BUSIEST_GROUPS: usize = 2_000;
/// With those that are firing and no longer busy. Any more of them wait until some have ended.
const WATCHED_GROUPS: usize = 5_000;
/// How far back a group must have had turns to count as a regular.
const REGULAR_WITHIN: SignedDuration = SignedDuration::from_hours(24);

/// Watches the busiest groups, and then those that are `firing`: anyone can make up groups, and have them fire.
pub async fn survey(
    site: Site<'_>,
    rule: &Rule,
    firing: &[&AlertKey],
    now: Timestamp,
) -> Result<Survey, Error> {
    // Whole seconds make a readable link.
    let end = now.round(TimestampRound::new().smallest(Unit::Second).mode(RoundMode::Ceil));
    let window = rule.window_before(end.unwrap_or(now));
    let subject = Subject { site, rule };
    let mut periods = Vec::new();
    for period in [window.clone()].into_iter().chain(rule.periods_before(&window)) {
        let busiest = Groups::Largest { offset: 0, limit: BUSIEST_GROUPS };
        periods.push(subject.count(period, busiest).await?);
    }

    // A silent group is missing from the window, so it has to be found in the periods before.
    let sources = if rule.when.measure().is_some() { &periods[..1] } else { &periods[1..] };
    let mut seen = Vec::from_iter(sources.iter().flat_map(|counts| &counts.turns));
    seen.sort_by_key(|(_, turns)| Reverse(turns.samples));
    let mut keys = IndexMap::<Key, AlertKey>::new();
    for (key, _) in seen {
        let spelled = || spell_key(rule.by.as_slice(), key).into_iter().collect();
        keys.entry(key.clone()).or_insert_with(spelled);
    }
    let is_cut = keys.len() > BUSIEST_GROUPS || sources.iter().any(|counts| counts.is_cut);
    keys.truncate(BUSIEST_GROUPS);
    let firing = IndexMap::<Key, AlertKey>::from_iter(
        firing.iter().map(|&key| (subject.key_of(key), key.clone())),
    );
    keys.extend(firing.clone());
    keys.truncate(WATCHED_GROUPS);

    for counts in periods.iter_mut().filter(|counts| counts.is_cut) {
        *counts = subject
            .count(counts.period.clone(), Groups::Listed(keys.keys().cloned().collect()))
            .await?;
    }
    let mut groups = Vec::from_iter(keys.iter().map(|(key, spelled)| {
        let of_key = |counts: &PeriodCounts| counts.turns.get(key).copied().unwrap_or_default();
        let turns = Vec::from_iter(periods.iter().map(of_key));
        let reading = rule.judge(&turns[0], &turns[1..], firing.contains_key(key));
        Watched {
            key: spelled.clone(),
            observation: Observation {
                reading,
                link: subject.link(&window, key),
                explanation: None,
            },
        }
    }));
    groups.sort_by_key(|group| group.observation.reading.standing);
    let has_judged = groups.iter().any(|it| {
        it.observation.reading.count > 0 && it.observation.reading.standing != Standing::TooFew
    });
    let problem = match has_judged {
        _ if rule.can_never_fire() => Some("no value can be past its limit".into()),
        _ if is_cut => Some(format!("only the {BUSIEST_GROUPS} busiest groups are watched")),
        true => None,
        false => why_idle(site, rule, now).await?,
    };
    Ok(Survey { simulated: site.simulated, groups, problem })
}

/// How many turns each of these groups had in the day before the rule's window.
pub async fn turns_before(
    site: Site<'_>,
    rule: &Rule,
    groups: &[&AlertKey],
    now: Timestamp,
) -> Result<Vec<u64>, Error> {
    let (subject, end) = (Subject { site, rule }, rule.window_before(now).start);
    let question = Question {
        by: Vec::from_iter(rule.by.clone()),
        groups: Groups::Listed(groups.iter().map(|key| subject.key_of(key)).collect()),
        ..Question::new(subject.selection(&(end - REGULAR_WITHIN..end)), Number::Steps)
    };
    Ok(site.ask(&question).await?.groups.iter().map(|group| group.whole.samples).collect())
}

struct Subject<'a> {
    site: Site<'a>,
    rule: &'a Rule,
}

/// The groups of one period.
struct PeriodCounts {
    period: Period,
    turns: BTreeMap<Key, Turns>,
    /// A group that it lacks may have turns all the same.
    is_cut: bool,
}

impl Subject<'_> {
    fn key_of(&self, spelled: &AlertKey) -> Key {
        let value = |by: &Dimension| {
            let parts =
                by.parts().into_iter().map(|part| spelled.get(&part.to_string())?.as_deref());
            Dimension::join(&Vec::from_iter(parts))
        };
        self.rule.by.iter().map(value).collect()
    }

    fn selection(&self, period: &Period) -> Selection {
        let (from, to) = (Some(period.start), Some(period.end));
        Selection { site: self.site.id, from, to, filters: self.rule.filters.clone() }
    }

    async fn count(&self, period: Period, groups: Groups) -> Result<PeriodCounts, Error> {
        let measure = self.rule.when.measure();
        if measure == Some(Measure::Waiting) {
            return self.count_waiting(period).await;
        }
        let (percentile, _) = measure.and_then(Measure::percentile).unzip();
        let metric = measure.and_then(Measure::metric);
        let question = Question {
            by: Vec::from_iter(self.rule.by.clone()),
            groups,
            objectives: self.site.objectives.into(),
            ..Question::new(self.selection(&period), metric.unwrap_or(Number::TtftMs))
        };
        let summary = self.site.ask(&question).await?;
        let is_cut = self.rule.by.is_some() && summary.other.is_some();
        let is_judged = !summary.total.whole.lacks_what_is_judged();
        let groups = if self.rule.by.is_some() { summary.groups } else { vec![summary.total] };
        let read = move |tally: Tally| Turns {
            samples: tally.samples,
            errors: tally.errors,
            abandoned: tally.abandoned,
            judged: if is_judged { tally.good + tally.missed } else { 0 },
            good: tally.good,
            measured: tally.values.count(),
            percentile: tally.values.estimates(percentile.as_slice()).pop().unwrap_or_default(),
            gave_up: tally.gave_up,
            unserved: tally.unserved,
        };
        let read_all =
            move || groups.into_iter().map(|group| (group.key, read(group.whole))).collect();
        Ok(PeriodCounts { period, turns: off_the_runtime(read_all).await, is_cut })
    }

    async fn count_waiting(&self, period: Period) -> Result<PeriodCounts, Error> {
        let selection = Selection { from: None, to: None, ..self.selection(&period) };
        let whole_site = self.rule.by.is_none().then(|| (Key::new(), Turns::default()));
        let mut turns = BTreeMap::from_iter(whole_site);
        for turn in self.site.waiting_turns(&selection).await? {
            let key = self.rule.by.iter().map(|dimension| dimension.of(&turn).map(String::from));
            turns.entry(key.collect()).or_default().samples += 1;
        }
        Ok(PeriodCounts { period, turns, is_cut: false })
    }

    /// The overview of just these turns. For silence, it starts early enough to show them stop.
    fn link(&self, window: &Period, key: &Key) -> String {
        let mut shown = self.selection(window);
        let own = self
            .rule
            .by
            .iter()
            .zip(key)
            .flat_map(|(by, value)| Filter::of_group(by, value.as_deref()));
        shown.filters.extend(own);
        let measure = self.rule.when.measure();
        if measure.is_none() {
            shown.from = Some(window.start - jiff::SignedDuration::from_hours(24));
        }
        let metric = measure.and_then(Measure::metric).map(|metric| ("metric", metric.name()));
        self.site.link(&shown, metric.as_slice())
    }
}
