//! Which field a column's name stands for, and the names that stand for none.

use std::collections::BTreeSet;

use ttft_sample::{Field, plain_name};

/// A file may have a different key on every line.
const MOST_NAMED: usize = 50;
const LONGEST_NAMED: usize = 60;
/// What an export or the SQL view has besides the fields.
const OURS: [&str; 5] = ["id", "time", "simulated", "site", "hour"];
const UNITS: [&str; 13] = [
    "ms",
    "msec",
    "millis",
    "milliseconds",
    "s",
    "sec",
    "secs",
    "seconds",
    "µs",
    "μs",
    "us",
    "ns",
    "min",
];

/// `TTFT (ms)` is `ttft_ms`. A time without a zone is in UTC anyway.
pub fn field_name(heading: &str) -> String {
    let plain = plain_name(heading);
    let words = plain.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    match Vec::from_iter(words).join("_") {
        name if name == "time_utc" => "time".into(),
        name => name,
    }
}

/// The duration that a name such as `ttft` or `ttft_s` surely means, though not in which unit.
pub fn duration_meant_by(name: &str) -> Option<Field> {
    let stem = name.rsplit_once('_').filter(|(_, unit)| UNITS.contains(unit)).map(|(stem, _)| stem);
    // Alone, a word such as `app` or `answer` may well be another column.
    let stem = stem.or(Some(name).filter(|name| *name == "ttft"))?;
    Field::from_name(&format!("{stem}_ms"))
}

#[derive(Default)]
pub struct UnknownColumns(BTreeSet<String>);

impl UnknownColumns {
    /// `name` is how the heading was read.
    pub(crate) fn note(&mut self, heading: &str, name: &str) {
        let is_known = name.is_empty() || OURS.contains(&name) || Field::from_name(name).is_some();
        if !is_known && self.0.len() < MOST_NAMED {
            self.0.insert(heading.chars().take(LONGEST_NAMED).collect());
        }
    }

    pub fn names(self) -> Vec<String> {
        self.0.into_iter().collect()
    }
}
