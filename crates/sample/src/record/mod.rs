//! A whole sample in memory, as the collector and the store handle it.

mod amount;
mod check;
mod class;
pub mod countries;
mod dimension;
mod filter;
mod id;
mod json;
mod metric;
mod objective;
mod schema;
mod timeline;
mod value;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

pub use amount::read_scaled;
pub use class::{Attainment, BAND_LIMITS_MS, BAND_NAMES, Clue, Ending, TurnClass};
pub use dimension::{Dimension, PROMPT_SIZES};
pub use filter::{Comparison, Filter, Matching, NumberFilter, TextFilter};
pub use id::SampleId;
use jiff::Timestamp;
pub use objective::Objective;
pub use timeline::Span;
pub use value::{Field, Invalid};

use crate::{Flag, Label, Number};

/// One turn. Index it by field: `sample[Number::TtftMs]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub id: SampleId,
    /// When the user sent the message, to the millisecond.
    pub time: Timestamp,
    pub tags: BTreeMap<String, String>,
    /// In order of start.
    pub timeline: Vec<Span>,
    numbers: [Option<f64>; Number::COUNT],
    labels: [Option<String>; Label::COUNT],
    flags: [Option<bool>; Flag::COUNT],
}

impl Sample {
    /// A sample with nothing measured.
    pub fn new(id: SampleId, time: Timestamp) -> Self {
        Self {
            id,
            time,
            tags: BTreeMap::new(),
            timeline: Vec::new(),
            numbers: [None; Number::COUNT],
            labels: [const { None }; Label::COUNT],
            flags: [None; Flag::COUNT],
        }
    }

    /// The hour on the user's own clock.
    pub fn local_hour(&self) -> Option<i8> {
        let zone = jiff::tz::db().get(self[Label::Timezone].as_deref()?).ok()?;
        Some(zone.to_datetime(self.time).hour())
    }
}

macro_rules! index_by {
    ($kind:ty, $values:ident, $value:ty) => {
        impl Index<$kind> for Sample {
            type Output = Option<$value>;
            fn index(&self, field: $kind) -> &Self::Output {
                &self.$values[field as usize]
            }
        }

        impl IndexMut<$kind> for Sample {
            fn index_mut(&mut self, field: $kind) -> &mut Self::Output {
                &mut self.$values[field as usize]
            }
        }
    };
}

index_by!(Number, numbers, f64);
index_by!(Label, labels, String);
index_by!(Flag, flags, bool);

/// Folds the ways people type a name (`TTFT ms`, `ttft-ms`) into the one that fields have.
pub fn plain_name(typed: &str) -> String {
    typed.trim().to_lowercase().replace([' ', '-'], "_")
}
