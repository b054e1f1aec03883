//! What a rule says of each group that it watches, going by the samples.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexSet;
use jiff::{RoundMode, Timestamp, TimestampRound, Unit};
use serde::Serialize;
use ttft_alert::{Measure, Period, Rule, Turns};
use ttft_sample::{Filter, Number};
use ttft_store::{
    AlertKey, Error, Groups, Key, Observation, Question, Selection, Site, Store, Tally,
};
use utoipa::ToSchema;

use crate::pages;

/// Every country fits.
const WATCHED_GROUPS: usize = 250;

#[derive(Serialize, ToSchema)]
pub struct Survey {
    pub simulated: bool,
    /// The worst first.
    pub groups: Vec<Watched>,
    /// Set if there are more groups than a rule watches.
    pub problem: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Watched {
    #[schema(value_type = Object)]
    pub key: AlertKey,
    #[serde(flatten)]
    pub observation: Observation,
}

/// Watches the groups that are `firing`, and then the busiest.
pub async fn survey(
    store: &Store,
    (site, rule): (&Site, &Rule),
    firing: &[&AlertKey],
    now: Timestamp,
) -> Result<Survey, Error> {
    // Whole seconds make a readable link.
    let end = now.round(TimestampRound::new().smallest(Unit::Second).mode(RoundMode::Ceil));
    let window = rule.window_before(end.unwrap_or(now));
    let subject = Subject { store, site, rule };
    let mut censuses = Vec::new();
    for period in [window.clone()].into_iter().chain(rule.periods_before(&window)) {
        let busiest = Groups::Largest { offset: 0, limit: WATCHED_GROUPS };
        censuses.push(subject.count(period, busiest).await?);
    }

    // A silent group is missing from the window, so it has to be found in the periods before.
    let sources = if rule.when.measure().is_some() { &censuses[..1] } else { &censuses[1..] };
    let mut seen = Vec::from_iter(sources.iter().flat_map(|census| &census.turns));
    seen.sort_by_key(|(_, turns)| Reverse(turns.samples));
    let mut keys =
        IndexSet::<Key>::from_iter(firing.iter().map(|key| key.values().cloned().collect()));
    let firing = keys.len();
    keys.extend(seen.into_iter().map(|(key, _)| key.clone()));
    let is_cut = keys.len() > WATCHED_GROUPS || sources.iter().any(|census| census.is_cut);
    keys.truncate(WATCHED_GROUPS);

    for census in censuses.iter_mut().filter(|census| census.is_cut) {
        *census = subject
            .count(census.period.clone(), Groups::Listed(Vec::from_iter(keys.clone())))
            .await?;
    }
    let mut groups = Vec::from_iter(keys.iter().enumerate().map(|(at, key)| {
        let of_key = |census: &Census| census.turns.get(key).copied().unwrap_or_default();
        let turns = Vec::from_iter(censuses.iter().map(of_key));
        let reading = rule.judge(&turns[0], &turns[1..], at < firing);
        Watched {
            key: rule.by.iter().map(ToString::to_string).zip(key.clone()).collect(),
            observation: Observation { reading, link: subject.link(&window, key) },
        }
    }));
    groups.sort_by_key(|group| group.observation.reading.standing);
    let problem = is_cut.then(|| format!("only the {WATCHED_GROUPS} busiest groups are watched"));
    Ok(Survey { simulated: site.simulated, groups, problem })
}

struct Subject<'a> {
    store: &'a Store,
    site: &'a Site,
    rule: &'a Rule,
}

/// The groups of one period.
struct Census {
    period: Period,
    turns: BTreeMap<Key, Turns>,
    /// A group that it lacks may have turns all the same.
    is_cut: bool,
}

impl Subject<'_> {
    fn selection(&self, period: &Period) -> Selection {
        let (from, to) = (Some(period.start), Some(period.end));
        Selection { site: self.site.id, from, to, filters: self.rule.filters.clone() }
    }

    async fn count(&self, period: Period, groups: Groups) -> Result<Census, Error> {
        let (percentile, metric) = self.rule.when.measure().and_then(Measure::percentile).unzip();
        let question = Question {
            by: Vec::from_iter(self.rule.by.clone()),
            groups,
            objectives: self.site.objectives.clone(),
            ..Question::new(self.selection(&period), metric.unwrap_or(Number::TtftMs))
        };
        let summary = self.store.summarize(&question).await?;
        let is_cut = self.rule.by.is_some() && summary.other.is_some();
        let groups = if self.rule.by.is_some() { summary.groups } else { vec![summary.total] };
        let read = move |tally: Tally| Turns {
            samples: tally.samples,
            errors: tally.errors,
            abandoned: tally.abandoned,
            judged: tally.good + tally.missed,
            good: tally.good,
            measured: tally.values.count(),
            percentile: tally.values.estimates(percentile.as_slice()).pop().unwrap_or_default(),
        };
        let read_all =
            move || groups.into_iter().map(|group| (group.key, read(group.whole))).collect();
        Ok(Census { period, turns: ttft_store::off_the_runtime(read_all).await, is_cut })
    }

    /// The overview of just these turns. For silence, it starts early enough to show them stop.
    fn link(&self, window: &Period, key: &Key) -> String {
        let mut shown = self.selection(window);
        let own = self.rule.by.clone().map(|dimension| Filter {
            dimension,
            values: key.clone(),
            negated: false,
        });
        shown.filters.extend(own);
        let measure = self.rule.when.measure();
        if measure.is_none() {
            shown.from = Some(window.start - jiff::SignedDuration::from_hours(24));
        }
        let metric =
            measure.and_then(Measure::percentile).map(|(_, metric)| ("metric", metric.name()));
        pages::link(self.site, &shown, metric.as_slice())
    }
}
