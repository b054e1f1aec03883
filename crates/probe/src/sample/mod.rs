//! A sample as the probe makes it.

mod json;
mod labels;

pub use json::{Json, push_decimal};
pub use labels::Labels;
use ttft_sample::{Flag, Label, Number, Unit, limits};
use ttft_stream::Facts;

use crate::{Time, milliseconds};

#[derive(Default)]
pub struct Sample {
    /// When its turn began.
    pub send: Time,
    pub facts: Facts,
    flags: [Option<bool>; Flag::COUNT],
    pub tags: labels::Tags,
}

impl Sample {
    pub fn set_duration(&mut self, field: Number, duration: Option<Time>) {
        self.facts.set_number(field, duration.map(milliseconds));
    }

    pub fn set_flag(&mut self, flag: Flag, value: Option<bool>) {
        self.flags[flag as usize] = value;
    }

    /// Writes every field that is known.
    pub fn write(&self, json: &mut Json) {
        for field in Number::ALL {
            let (decimals, limit) = match field.unit() {
                Unit::Count => (0, limits::COUNT),
                Unit::Probability => (6, 1.0),
                Unit::Milliseconds | Unit::PerSecond => (1, limits::DAY_MS),
            };
            if let Some(value) = self.facts.number(field).filter(|it| (0.0..=limit).contains(it)) {
                json.number(field.name(), value, decimals);
            }
        }
        for field in Label::ALL {
            if let Some(text) = self.facts.label(field) {
                json.text(field.name(), text);
            }
        }
        for (field, value) in Flag::ALL.into_iter().zip(self.flags) {
            if let Some(value) = value {
                json.member(field.name(), if value { "true" } else { "false" });
            }
        }
        if !self.tags.is_empty() {
            json.member("tags", "{");
            self.tags.iter().for_each(|(name, text)| json.text(name, text));
            json.0.push('}');
        }
    }
}
