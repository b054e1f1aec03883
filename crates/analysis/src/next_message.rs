//! What slowness costs: the chance of another message after a wait of each length.
//!
//! A turn carries the wait and the model of the turn before it on its page. So the turns that
//! followed a wait and the turns that had it are counted apart, and no join is needed.

use std::collections::BTreeMap;

use ttft_api::{AfterWait, Association, NextMessage};
use ttft_question::{Groups, Question, Selection};
use ttft_sample::{Dimension, Filter, Label, Number, Source, TextFilter};
use ttft_stats::{Distribution, Estimate, Stratified, Trials, stratified};

use crate::error::Error;
use crate::site::Site;

/// Each is twice the last, and is an edge of the buckets that many values are rounded to.
const EDGES_MS: [f64; 7] = [500.0, 1_000.0, 2_000.0, 4_000.0, 8_000.0, 16_000.0, 32_000.0];
const WAITS: usize = EDGES_MS.len() + 1;
const STRATA: usize = 2_000;

/// The model and the turn's number.
type Stratum = (Option<String>, u32);

pub async fn next_message(site: Site<'_>, selection: &Selection) -> Result<NextMessage, Error> {
    let followers = match selection.filters.iter().map(for_followers).collect() {
        Ok(filters) => Selection { filters, ..selection.clone() },
        Err(subject) => {
            let why =
                format!("Cannot tell with a filter on {subject}, which differs between turns.");
            return Ok(untold(Association::CannotTell, why));
        }
    };
    let (waited, followed) = tokio::try_join!(
        by_stratum(site, selection, Number::FinalAnswerMs, Label::Model),
        by_stratum(site, &followers, Number::PreviousWaitMs, Label::PreviousModel),
    )?;
    if followed.is_empty() {
        let why = "Too few samples: no turn tells the wait of the one before it.";
        return Ok(untold(Association::TooFew, why.into()));
    }
    let strata = Vec::from_iter(waited.into_iter().map(|((model, turn), counts)| {
        let hits = followed.get(&(model, turn + 1)).copied().unwrap_or_default();
        std::array::from_fn(|at| Trials { count: counts[at], hits: hits[at] })
    }));
    let Stratified::<WAITS> { chances, slope } = stratified(&strata);
    let waits = chances.into_iter().enumerate().map(|(at, chance)| AfterWait {
        from_ms: at.checked_sub(1).map_or(0.0, |before| EDGES_MS[before]),
        to_ms: EDGES_MS.get(at).copied(),
        turns: strata.iter().map(|stratum| stratum[at].count as u64).sum(),
        chance,
    });
    let (verdict, summary) = judge(slope);
    Ok(NextMessage { verdict, summary, per_doubling: slope, waits: waits.collect() })
}

/// The filter that picks the turns after those that `filter` picks, or else its subject.
fn for_followers(filter: &Filter) -> Result<Filter, String> {
    let Filter::Text(text) = filter else { return Err(filter.subject()) };
    let dimension = match &text.dimension {
        Dimension::Label(Label::Model) => Dimension::Label(Label::PreviousModel),
        Dimension::Label(Label::Release | Label::Timezone | Label::Page) | Dimension::Tag(_) => {
            text.dimension.clone()
        }
        Dimension::Label(label) if label.source() == Source::Collector => text.dimension.clone(),
        _ => return Err(filter.subject()),
    };
    Ok(Filter::Text(TextFilter { dimension, ..text.clone() }))
}

async fn by_stratum(
    site: Site<'_>,
    selection: &Selection,
    wait: Number,
    model: Label,
) -> Result<BTreeMap<Stratum, [f64; WAITS]>, Error> {
    let question = Question {
        by: vec![Dimension::Label(model), Dimension::Count(Number::Turn)],
        groups: Groups::Largest { offset: 0, limit: STRATA },
        ..Question::new(selection.and([Filter::having(wait)]), wait)
    };
    let groups = site.ask(&question).await?.groups.into_iter().filter_map(|mut group| {
        let turn = group.key.pop()??.parse().ok()?;
        Some(((group.key.pop()?, turn), count_waits(&group.whole.values)))
    });
    Ok(groups.collect())
}

fn count_waits(values: &Distribution) -> [f64; WAITS] {
    let mut counts = [0.0; WAITS];
    for step in values.steps() {
        counts[EDGES_MS.partition_point(|edge| *edge <= step.low)] += step.count as f64;
    }
    counts
}

fn judge(slope: Estimate) -> (Association, String) {
    let Estimate { value: Some(value), low: Some(low), high: Some(high) } = slope else {
        return (Association::TooFew, "Too few samples to tell what follows longer waits.".into());
    };
    let [value, low, high] = [value, low, high].map(|share| 100.0 * share);
    let (verdict, word, near, far) = match () {
        () if high < 0.0 => (Association::FewerMessages, "lower", -high, -low),
        () if low > 0.0 => (Association::MoreMessages, "higher", low, high),
        () => {
            let summary = format!(
                "No association shows: each doubling of the wait goes with a change of {} \
                 points in the chance of another message.",
                ttft_stats::range(&format!("{low:+.1}"), &format!("{high:+.1}"))
            );
            return (Association::CannotTell, summary);
        }
    };
    let summary = format!(
        "For like models and turn numbers, each doubling of the wait goes with a chance of another \
         message that is {:.1} points {word} ({}). This is an association, and \
         shows no cause.",
        value.abs(),
        ttft_stats::range(&format!("{near:.1}"), &format!("{far:.1}")),
    );
    (verdict, summary)
}

fn untold(verdict: Association, summary: String) -> NextMessage {
    NextMessage { verdict, summary, per_doubling: Estimate::default(), waits: Vec::new() }
}
