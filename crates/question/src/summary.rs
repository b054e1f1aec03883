//! The answer to a question.

use jiff::Timestamp;
use ttft_sample::{BAND_NAMES, Dimension, Ending, Filter, TurnClass};
use ttft_stats::Distribution;

use crate::Key;

#[derive(Clone, Debug)]
pub struct Summary {
    pub total: Group,
    pub groups: Vec<Group>,
    /// The samples in none of `groups`, if there are any.
    pub other: Option<Group>,
    /// How many groups there are in all, or how many were listed.
    pub group_count: usize,
    /// Set if the period reaches into history.
    pub history: Option<History>,
}

/// Samples that are past their site's retention, and so have no ids and only some tags.
#[derive(Clone, Debug, PartialEq)]
pub struct History {
    pub until: Timestamp,
    /// Those that all of it has.
    pub tags: Vec<String>,
}

impl History {
    pub fn has(&self, dimension: &Dimension) -> bool {
        match dimension {
            Dimension::Tag(name) => self.tags.contains(name),
            other => !other.is_id(),
        }
    }

    /// Whether it can be told which of its samples pass.
    pub fn can_apply(&self, filter: &Filter) -> bool {
        !filter.is_on_id() && filter.dimension().is_none_or(|dimension| self.has(dimension))
    }
}

#[derive(Clone, Debug)]
pub struct Group {
    pub key: Key,
    pub whole: Tally,
    /// Empty ones too. There are none without a [`Split`].
    pub parts: Vec<Tally>,
}

/// [`TurnClass`] says which turns each count is of.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub samples: u64,
    pub errors: u64,
    pub abandoned: u64,
    pub stopped: u64,
    pub unanswered: u64,
    /// Without the metric: because the user left first, and because of that or a failure.
    pub gave_up: u64,
    pub unserved: u64,
    pub hidden: u64,
    pub good: u64,
    pub missed: u64,
    pub bands: [u64; BAND_NAMES.len()],
    /// Of the metric.
    pub values: Distribution,
    /// One for each asked for.
    pub sums: Vec<Sum>,
    /// Each sample counts for 1 ÷ its `sample_rate`.
    pub estimated_turns: f64,
    /// The lowest and the highest.
    pub sample_rates: Option<(f64, f64)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sum {
    pub total: f64,
    /// How many turns had the number.
    pub measured: u64,
}

impl Sum {
    pub fn mean(self) -> Option<f64> {
        (self.measured > 0).then(|| self.total / self.measured as f64)
    }
}

impl Tally {
    pub fn judged(&self) -> u64 {
        self.good + self.missed
    }

    /// Neither failed nor abandoned.
    pub fn served(&self) -> u64 {
        self.samples - self.errors - self.abandoned
    }

    pub fn goodput(&self) -> Option<f64> {
        (self.judged() > 0).then(|| self.good as f64 / self.judged() as f64)
    }

    /// Most turns lack the metric of an objective, and only those that were lost have been judged.
    /// Goodput would then be 0, however well things go.
    pub fn lacks_what_is_judged(&self) -> bool {
        self.good == 0
            && self.missed <= self.errors + self.unanswered
            && 2 * self.missed < self.samples
    }

    pub fn count(&mut self, class: TurnClass, turns: u64) {
        let if_so = |holds: bool| if holds { turns } else { 0 };
        let is_good = class.ending.is_good(class.attainment);
        self.samples += turns;
        self.errors += if_so(class.ending == Ending::Error);
        self.abandoned += if_so(class.ending == Ending::Abandoned);
        self.stopped += if_so(class.ending.is_stopped());
        self.unanswered += if_so(class.ending.is_unanswered());
        self.gave_up += if_so(class.gave_up());
        self.unserved += if_so(class.is_unserved());
        self.hidden += if_so(class.hidden);
        self.good += if_so(is_good == Some(true));
        self.missed += if_so(is_good == Some(false));
        if let Some(band) = class.band() {
            self.bands[band] += turns;
        }
    }

    pub fn note_sample_rates(&mut self, lowest: f64, highest: f64) {
        let (low, high) = self.sample_rates.unwrap_or((lowest, highest));
        self.sample_rates = Some((low.min(lowest), high.max(highest)));
    }

    /// `keep` is how many values may stay unrounded.
    pub fn merge(&mut self, other: &Self, keep: usize) {
        self.samples += other.samples;
        self.errors += other.errors;
        self.abandoned += other.abandoned;
        self.stopped += other.stopped;
        self.unanswered += other.unanswered;
        self.gave_up += other.gave_up;
        self.unserved += other.unserved;
        self.hidden += other.hidden;
        self.good += other.good;
        self.missed += other.missed;
        self.bands.iter_mut().zip(other.bands).for_each(|(own, other)| *own += other);
        self.values.merge(&other.values, keep);
        for (own, other) in self.sums.iter_mut().zip(&other.sums) {
            own.total += other.total;
            own.measured += other.measured;
        }
        self.estimated_turns += other.estimated_turns;
        if let Some((lowest, highest)) = other.sample_rates {
            self.note_sample_rates(lowest, highest);
        }
    }
}
