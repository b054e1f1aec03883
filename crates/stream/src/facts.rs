//! What a reply says about itself, under the names of the sample's fields.

use crate::rule::Reading;
use ttft_sample::{Label, Number, limits};

/// Usage, timings and labels found in a stream. Usage is cumulative, so the last value wins.
pub struct Facts {
    numbers: [[f64; Number::COUNT]; 3],
    labels: Vec<(Label, bool, Vec<u8>)>,
    pub(crate) total_tokens: f64,
}

const STATED: usize = 0;
const EXTRA: usize = 1;
const TOLD: usize = 2;

impl Default for Facts {
    fn default() -> Self {
        Self { numbers: [[f64::NAN; Number::COUNT]; 3], labels: Vec::new(), total_tokens: f64::NAN }
    }
}

impl Facts {
    /// The field's value, if the stream gave one. Input tokens include cached ones and output tokens
    /// include reasoning, however the provider counts.
    pub fn number(&self, field: Number) -> Option<f64> {
        Some(self.number_or_nan(field)).filter(|value| !value.is_nan())
    }

    /// Like [`Self::number`], for arithmetic in which NaN stands for "not known".
    pub fn number_or_nan(&self, field: Number) -> f64 {
        let [stated, extra, told] = &self.numbers;
        let of = |values: &[f64; Number::COUNT], field: Number| values[field as usize];
        if !of(told, field).is_nan() {
            return of(told, field);
        }
        let value = of(stated, field);
        if field == Number::OutputTokens {
            // xAI counts reasoning apart, which shows only in its total.
            let with_reasoning = value + of(stated, Number::ReasoningTokens);
            if self.total_tokens == of(stated, Number::InputTokens) + with_reasoning {
                return with_reasoning;
            }
        }
        match of(extra, field) {
            extra if extra.is_nan() => value,
            extra if value.is_nan() => extra,
            extra => value + extra,
        }
    }

    /// The label's text, if the stream gave one.
    pub fn label(&self, field: Label) -> Option<&[u8]> {
        self.labels.iter().find(|(label, ..)| *label == field).map(|(.., text)| text.as_slice())
    }

    /// Extras of one event add up; those of a later event replace them.
    pub(crate) fn set_number(
        &mut self,
        field: Number,
        reading: Reading,
        value: f64,
        extras: &mut u64,
    ) {
        let bit = 1 << field as u32;
        let (row, value) = match reading {
            _ if value.is_nan() => return,
            Reading::AsIs => (STATED, value),
            Reading::Whole => {
                self.numbers[EXTRA][field as usize] = 0.0;
                (STATED, value)
            }
            Reading::Seconds => (STATED, value * 1e3),
            Reading::Nanoseconds => (STATED, value / 1e6),
            Reading::Told => (TOLD, value),
            Reading::Extra if *extras & bit != 0 => {
                (EXTRA, value + self.numbers[EXTRA][field as usize])
            }
            Reading::Extra => {
                *extras |= bit;
                (EXTRA, value)
            }
        };
        self.numbers[row][field as usize] = value;
    }

    pub(crate) fn set_label(&mut self, field: Label, reading: Reading, text: &[u8]) {
        let told = matches!(reading, Reading::Told);
        // A few bytes more than fit, so that whoever cuts the label can find the last whole character.
        let text = text.get(..limits::LABEL_BYTES + 4).unwrap_or(text);
        match self.labels.iter_mut().find(|(label, ..)| *label == field) {
            Some((_, true, _)) if !told => {}
            Some(known) => *known = (field, told, text.to_vec()),
            None => self.labels.push((field, told, text.to_vec())),
        }
    }
}
