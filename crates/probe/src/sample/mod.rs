//! A sample as the probe makes it.

mod json;
mod labels;

use alloc::string::String;
use alloc::vec::Vec;

pub use json::{Json, push_decimal};
pub use labels::Labels;
use ttft_sample::{Activity, Flag, Label, Number, Unit, limits};
use ttft_stream::Facts;

use crate::{Time, milliseconds};

/// Its times are on the page's clock.
pub struct Span {
    pub kind: Activity,
    pub name: String,
    pub start: Time,
    pub end: Time,
}

#[derive(Default)]
pub struct Sample {
    /// When its turn began.
    pub send: Time,
    pub facts: Facts,
    flags: [Option<bool>; Flag::COUNT],
    pub tags: labels::Tags,
    pub timeline: Vec<Span>,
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
        if !self.timeline.is_empty() {
            json.member("timeline", "[");
            self.timeline.iter().for_each(|span| self.write_span(span, json));
            json.0.push(']');
        }
    }

    fn write_span(&self, span: &Span, json: &mut Json) {
        json.0.push_str(if json.0.ends_with('[') { "{" } else { ",{" });
        json.text("kind", span.kind.name());
        if !span.name.is_empty() {
            json.text("name", &span.name);
        }
        for (name, time) in [("start_ms", span.start), ("end_ms", span.end)] {
            json.number(name, milliseconds(time - self.send).clamp(0.0, limits::DAY_MS), 1);
        }
        json.0.push('}');
    }
}
