//! Counts and values of one metric, for each group of the samples that a selection picks.

use jiff::Timestamp;
use ttft_sample::{Dimension, Label, Number, Objective};
use ttft_stats::{FOLDS, Percentile};

use crate::Selection;

/// When no more samples than this are selected, no value is rounded.
pub const EXACT_UP_TO: u64 = 100_000;
/// The most tallies that a question may ask for: groups times parts.
pub const MOST_TALLIES: usize = 20_000;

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
    /// Each is added up over the turns that the metric was measured for.
    pub sums: Vec<Number>,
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

    pub fn tallies(&self) -> usize {
        let groups = match &self.groups {
            _ if self.by.is_empty() => 1,
            Groups::Largest { limit, .. } => *limit,
            Groups::Listed(keys) => keys.len(),
        };
        groups.saturating_mul(self.split.parts())
    }

    /// A filter on the outcome says which turns are meant.
    pub fn measures_only_ok_turns(&self) -> bool {
        let outcome = Dimension::Label(Label::Outcome);
        self.metric.needs_a_whole_reply()
            && !self.selection.filters.iter().any(|filter| filter.dimension() == Some(&outcome))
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
