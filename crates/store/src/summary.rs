//! The one question that reports ask of a store, and its answer. Neither knows how it is answered.

use jiff::Timestamp;
use ttft_sample::{Dimension, Label, Number};
use ttft_stats::{Distribution, FOLDS, Percentile};

use crate::{Objective, Selection};

/// When no more samples than this are selected, no value is rounded.
pub const EXACT_UP_TO: u64 = 100_000;
/// The most tallies that a question may ask for: groups times parts.
pub const MOST_TALLIES: usize = 20_000;
/// The longest waits that feel instant, good, sluggish and slow. Any longer is lost.
pub const BAND_LIMITS_MS: [f64; 4] = [100.0, 500.0, 1_000.0, 10_000.0];

/// A value for each dimension asked for.
pub type Key = Vec<Option<String>>;

#[derive(Clone, Debug)]
pub struct Question {
    pub selection: Selection,
    pub metric: Number,
    /// Up to three, and no ids. With none, there is only the total.
    pub by: Vec<Dimension>,
    pub groups: Groups,
    pub split: Split,
    pub objectives: Vec<Objective>,
    pub sums: Vec<Summed>,
    /// These and their bounds are exact, however many samples there are.
    pub exact_at: Vec<Percentile>,
}

/// Which groups are tallied by themselves. The rest are tallied together.
#[derive(Clone, Debug)]
pub enum Groups {
    /// By number of samples, and then by key.
    Largest { offset: usize, limit: usize },
    /// In this order, even if empty. None may be listed twice.
    Listed(Vec<Key>),
}

/// How each group is cut into parts.
#[derive(Clone, Debug)]
pub enum Split {
    None,
    /// At these moments, in order. There is one part more than there are moments.
    Time(Vec<Timestamp>),
    /// Into [`FOLDS`] parts, as if at random, with all the turns of a page in one.
    Pages,
}

/// A number to add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Summed {
    /// Over the turns that the metric was measured for.
    Measured(Number),
    All(Number),
}

impl Question {
    /// Just the total, with no objectives and no sums.
    pub fn new(selection: Selection, metric: Number) -> Self {
        Self {
            selection,
            metric,
            by: Vec::new(),
            groups: Groups::Largest { offset: 0, limit: 300 },
            split: Split::None,
            objectives: Vec::new(),
            sums: Vec::new(),
            exact_at: Vec::new(),
        }
    }

    pub(crate) fn tallies(&self) -> usize {
        let groups = match &self.groups {
            _ if self.by.is_empty() => 1,
            Groups::Largest { limit, .. } => *limit,
            Groups::Listed(keys) => keys.len(),
        };
        groups.saturating_mul(self.split.parts())
    }

    /// A turn that was cut short says nothing about how long whole replies take.
    pub(crate) fn measures_only_ok_turns(&self) -> bool {
        let outcome = Dimension::Label(Label::Outcome);
        self.metric == Number::E2eMs
            && !self.selection.filters.iter().any(|filter| filter.dimension == outcome)
    }
}

impl Split {
    pub fn parts(&self) -> usize {
        match self {
            Self::None => 1,
            Self::Time(cuts) => cuts.len() + 1,
            Self::Pages => FOLDS,
        }
    }
}

impl Summed {
    pub fn number(self) -> Number {
        let (Self::Measured(number) | Self::All(number)) = self;
        number
    }
}

#[derive(Clone, Debug)]
pub struct Summary {
    pub total: Group,
    pub groups: Vec<Group>,
    /// The samples in none of `groups`, if there are any.
    pub other: Option<Group>,
    /// How many groups there are in all, or how many were listed.
    pub group_count: usize,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub key: Key,
    pub whole: Tally,
    /// Empty ones too. There are none without a [`Split`].
    pub parts: Vec<Tally>,
}

#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub samples: u64,
    pub errors: u64,
    pub abandoned: u64,
    pub stopped: u64,
    /// Abandoned, or stopped before any of the answer came.
    pub unanswered: u64,
    pub hidden: u64,
    /// Turns that met every objective.
    pub good: u64,
    /// Errors, abandoned turns, and turns with a value past its objective.
    pub missed: u64,
    /// By [`BAND_LIMITS_MS`]. An error or abandoned turn without the metric is in the last.
    pub bands: [u64; BAND_LIMITS_MS.len() + 1],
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
    pub fn goodput(&self) -> Option<f64> {
        let judged = self.good + self.missed;
        (judged > 0).then(|| self.good as f64 / judged as f64)
    }

    pub(crate) fn note_sample_rates(&mut self, lowest: f64, highest: f64) {
        let (low, high) = self.sample_rates.unwrap_or((lowest, highest));
        self.sample_rates = Some((low.min(lowest), high.max(highest)));
    }

    /// `keep` is how many values may stay unrounded.
    pub(crate) fn merge(&mut self, other: &Self, keep: usize) {
        self.samples += other.samples;
        self.errors += other.errors;
        self.abandoned += other.abandoned;
        self.stopped += other.stopped;
        self.unanswered += other.unanswered;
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
