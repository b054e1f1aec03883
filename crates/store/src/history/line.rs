//! An export of history is JSON Lines, with one block on each.

use jiff::ToSpan;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::blocks::Extent;
use crate::blocks::record::Record;
use crate::selection::start_of;

/// What tells it from an export of samples.
pub const HISTORY_STARTS_WITH: &[u8] = br#"{"history":"#;

#[derive(Serialize, Deserialize)]
pub struct Line {
    /// The block's format.
    pub history: i16,
    pub simulated: bool,
    pub day: Date,
    /// The lines of one day follow each other. This one's place among them, from 1, and their number.
    pub part: (usize, usize),
    /// Of all of them.
    pub day_samples: u64,
    pub samples: usize,
    /// Since the day's midnight.
    pub earliest_ms: u32,
    pub latest_ms: u32,
    pub tags: Vec<String>,
    pub columns: Vec<Record>,
}

impl Line {
    pub fn extent(&self) -> Option<Extent> {
        let at = |ms: u32| start_of(self.day).checked_add(i64::from(ms).milliseconds()).ok();
        let (earliest, latest) = (at(self.earliest_ms)?, at(self.latest_ms)?);
        Some(Extent { day: self.day, earliest, latest, samples: self.samples })
    }
}
