//! What is found, in the terms of samples and filters.

use ttft_sample::{Dimension, Filter};

use crate::effect::Effect;
use crate::facet::Term;
use crate::judging::Change;
use crate::mix::Kind;
use crate::series::{MOST_TERMS, Slice};
use crate::turns::Turns;

#[derive(Clone, Debug)]
pub struct Cause {
    /// None for everyone.
    pub filters: Vec<Filter>,
    pub effect: Effect,
    /// In milliseconds since 1970. There is no end while it lasts.
    pub from: i64,
    pub to: Option<i64>,
    /// The samples that the filters pick in that time.
    pub turns: f64,
    /// The waiting that it has cost in all. A failure counts as a wait that is lost.
    pub cost_ms: f64,
    pub rollout: Option<Rollout>,
    /// The same has happened at another time of the period.
    pub recurs: bool,
    /// Earlier turns tell that this is not usual for the time of day, and for a working day or a weekend.
    pub knows_the_hour: bool,
    pub knows_the_day: bool,
}

/// A release, a model or a backend whose first turns are the first affected ones.
#[derive(Clone, Debug)]
pub struct Rollout {
    pub dimension: Dimension,
    pub new: String,
    /// What most turns had just before.
    pub old: Option<String>,
}

impl Cause {
    pub(crate) fn of_slice(turns: &Turns, change: &Change) -> Self {
        let (mut slice, rollout) = (change.candidate.slice.clone(), change.rollout);
        let mut cause = Self::new(turns, change, |_| true);
        if let Some(term) = rollout {
            let have_it = change.affected.iter().filter(|&&row| Slice(vec![term]).has(turns, row));
            let has_room = !slice.0.contains(&term) && slice.0.len() < MOST_TERMS;
            if has_room && 5 * have_it.count() >= 4 * change.affected.len() {
                slice = slice.with(term);
            }
        }
        let filters = |&term: &Term| {
            Filter::of_group(&turns.facets[term.facet].dimension, Some(&turns.value(term).text))
        };
        for filter in slice.0.iter().flat_map(filters) {
            if !cause.filters.contains(&filter) {
                cause.filters.push(filter);
            }
        }
        Self { rollout: rollout.map(|term| describe(turns, term)), ..cause }
    }

    pub(crate) fn of_mix(turns: &Turns, kind: &Kind, change: &Change) -> Self {
        let facet = &turns.facets[kind.facet];
        let values = Vec::from_iter(
            kind.codes.iter().map(|&code| Some(facet.values[usize::from(code)].text.clone())),
        );
        let filters = match &values[..] {
            [one] => Filter::of_group(&facet.dimension, one.as_deref()),
            _ => vec![Filter::among(facet.dimension.clone(), values)],
        };
        Self { filters, ..Self::new(turns, change, |row| kind.codes.contains(&facet.codes[row])) }
    }

    fn new(turns: &Turns, change: &Change, is_picked: impl Fn(usize) -> bool) -> Self {
        let rows = change.affected.iter().map(|&row| row as usize);
        let samples = |row: usize| f64::from(turns.stands_for[row]);
        Self {
            filters: Vec::new(),
            effect: change.size.effect,
            from: change.from,
            to: change.to,
            turns: rows.clone().filter(|&row| is_picked(row)).map(samples).sum(),
            cost_ms: change.size.cost_ms * rows.map(samples).sum::<f64>(),
            rollout: None,
            recurs: change.recurs,
            knows_the_hour: change.knows_the_hour,
            knows_the_day: change.knows_the_day,
        }
    }
}

fn describe(turns: &Turns, term: Term) -> Rollout {
    let (facet, value) = (&turns.facets[term.facet], turns.value(term));
    let just_before = &facet.codes[value.rolled_out_at.saturating_sub(50)..value.rolled_out_at];
    let count = |code: &&u16| just_before.iter().filter(|other| other == code).count();
    let old = just_before.iter().filter(|code| **code > 0).max_by_key(count);
    Rollout {
        dimension: facet.dimension.clone(),
        new: value.text.clone(),
        old: old.map(|&code| facet.values[usize::from(code)].text.clone()),
    }
}
