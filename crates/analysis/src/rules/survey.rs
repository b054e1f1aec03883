//! What a rule says of each group that it watches, going by the samples.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use jiff::{RoundMode, SignedDuration, Timestamp, TimestampRound, Unit};
use ttft_alert::{Measure, Period, Rule, Turns};
use ttft_api::{AlertKey, Standing, Survey, Watched};
use ttft_question::{Group, Groups, Key, Question, Selection, off_the_runtime};
use ttft_sample::Number;

use super::idle::why_idle;
use super::subject::Subject;
use crate::error::Error;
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
    for period in [window.clone()].into_iter().chain(rule.other_periods(&window)) {
        let busiest = Groups::Largest { offset: 0, limit: BUSIEST_GROUPS };
        periods.push(subject.count(period, busiest).await?);
    }

    // A silent group is missing from the window, so it has to be found in the periods before.
    let sources = if rule.when.measure().is_some() { &periods[..1] } else { &periods[1..] };
    let mut seen = Vec::from_iter(sources.iter().flat_map(|counts| &counts.turns));
    seen.sort_by_key(|(_, turns)| Reverse(turns.samples));
    let mut keys = IndexMap::<Key, AlertKey>::new();
    for (key, _) in seen {
        keys.entry(key.clone()).or_insert_with(|| subject.spell(key));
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
        Watched { key: spelled.clone(), observation: subject.observation(reading, &window, key) }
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

/// The groups of one period.
struct PeriodCounts {
    period: Period,
    turns: BTreeMap<Key, Turns>,
    /// A group that it lacks may have turns all the same.
    is_cut: bool,
}

impl Subject<'_> {
    async fn count(&self, period: Period, groups: Groups) -> Result<PeriodCounts, Error> {
        if self.rule.when.measure() == Some(Measure::Waiting) {
            return self.count_waiting(period).await;
        }
        let summary = self.site.ask(&self.question(&period, groups)).await?;
        let is_cut = self.rule.by.is_some() && summary.other.is_some();
        let reader = self.reader(&summary.total.whole);
        let groups = if self.rule.by.is_some() { summary.groups } else { vec![summary.total] };
        let read = move |group: Group| (group.key, reader.read(&group.whole));
        let turns = off_the_runtime(move || groups.into_iter().map(read).collect()).await;
        Ok(PeriodCounts { period, turns, is_cut })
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
}
