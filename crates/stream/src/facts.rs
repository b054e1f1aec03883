//! What is known about a reply, under the names of the sample's fields.

use crate::formats::COMMON;
use crate::rule::{Meaning, Reading};
use crate::text::{Buffer, Hash, number};
use bytemuck::Zeroable;
use ttft_sample::{Label, Number};

/// Numbers and labels. Usage is cumulative, so the last value wins, unless the app has told better.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Facts {
    /// A bit for each field that the app has told, numbers first.
    told: u64,
    /// The bits of each number, inverted: all zeros then stand for NaN, which is "not known".
    numbers: [u64; Number::COUNT],
    labels: [Buffer; Label::COUNT],
}

impl Facts {
    /// The field's value, if it is known. Input tokens include cached ones and output tokens
    /// include reasoning, however the provider counts.
    pub fn number(&self, field: Number) -> Option<f64> {
        Some(self.number_or_nan(field)).filter(|value| !value.is_nan())
    }

    /// Like [`Self::number`], for arithmetic in which NaN stands for "not known".
    pub fn number_or_nan(&self, field: Number) -> f64 {
        f64::from_bits(!self.numbers[field as usize])
    }

    /// The label's text, which is empty if it is not known.
    pub fn label(&self, field: Label) -> &[u8] {
        self.labels[field as usize].bytes()
    }

    /// Every number in the order of [`Number::ALL`], with NaN for what is not known.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.numbers.iter().map(|bits| f64::from_bits(!bits))
    }

    /// Every label in the order of [`Label::ALL`].
    pub fn labels(&self) -> impl Iterator<Item = &[u8]> {
        self.labels.iter().map(Buffer::bytes)
    }

    pub fn set_number(&mut self, field: Number, value: f64) {
        self.numbers[field as usize] = !value.to_bits();
    }

    pub fn set_label(&mut self, field: Label, text: &[u8]) {
        self.labels[field as usize].set(text);
    }

    /// Takes over all that `other` knows.
    #[inline(never)]
    pub fn overlay(&mut self, other: &Self) {
        for index in 0..Number::COUNT {
            if !f64::from_bits(!other.numbers[index]).is_nan() {
                self.numbers[index] = other.numbers[index];
            }
        }
        for index in 0..Label::COUNT {
            if !other.labels[index].is_empty() {
                self.labels[index] = other.labels[index];
            }
        }
    }

    /// The start of the hash by which [`Self::tell`] knows a field. Extend it with the field's name.
    pub const NAMED: Hash = Hash::of(".ttft.");

    /// Sets a field as the app's `ttft` object would. Says whether there is such a field.
    pub fn tell(&mut self, name: Hash, text: &[u8]) -> bool {
        let rule = COMMON.iter().find(|rule| rule.path == name);
        rule.map(|rule| self.apply(rule.meaning, text, &mut 0)).is_some()
    }

    /// `seen` has a bit for each field that the current event has set.
    pub(crate) fn apply(&mut self, meaning: Meaning, text: &[u8], seen: &mut u64) {
        let (bit, reading) = match meaning {
            Meaning::Number(field, reading) => (1 << field as usize, reading),
            Meaning::Label(field, reading) => (1 << (Number::COUNT + field as usize), reading),
            _ => return,
        };
        if reading == Reading::Told {
            self.told |= bit;
        } else if self.told & bit != 0 {
            return;
        }
        match meaning {
            Meaning::Number(field, _) => {
                let (value, known) = (number(text), self.number_or_nan(field));
                let with_reasoning = known + self.number_or_nan(Number::ReasoningTokens);
                let value = match reading {
                    Reading::Extra if *seen & bit != 0 => known + value,
                    Reading::Seconds => value * 1e3,
                    Reading::Nanoseconds => value / 1e6,
                    Reading::Total
                        if value == with_reasoning + self.number_or_nan(Number::InputTokens) =>
                    {
                        with_reasoning
                    }
                    Reading::Total => known,
                    _ => value,
                };
                self.set_number(field, value);
                *seen |= bit;
            }
            Meaning::Label(field, _) => self.set_label(field, text),
            _ => {}
        }
    }
}
