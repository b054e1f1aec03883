//! Writes a sample as JSON. Nothing that the collector would refuse gets in.

use bytemuck::Zeroable;
use ttft_sample::{Label, Number, Source, Unit, limits};
use ttft_stream::Facts;
use ttft_stream::text::{Buffer, take_character};

/// Enough for every label and tag at its limit, with every character escaped.
const SAMPLE_BYTES: usize = 12 * 1024;

/// The names of the numbers and then of the labels, each after its length. The collector's are empty.
const NAMES: Buffer<600> = {
    let (mut names, mut index) = (Buffer::EMPTY, 0);
    while index < Number::COUNT + Label::COUNT {
        let name = match index.checked_sub(Number::COUNT) {
            None => Number::ALL[index].name(),
            Some(label) if matches!(Label::ALL[label].source(), Source::Probe) => {
                Label::ALL[label].name()
            }
            Some(_) => "",
        };
        names.push(name.len() as u8);
        names.extend(name.as_bytes());
        index += 1;
    }
    names
};

const UNITS: [Unit; Number::COUNT] = {
    let (mut units, mut index) = ([Unit::Count; _], 0);
    while index < Number::COUNT {
        units[index] = Number::ALL[index].unit();
        index += 1;
    }
    units
};

/// The members of a JSON object, each followed by a comma.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Json(pub Buffer<SAMPLE_BYTES>);

impl Json {
    pub fn raw(&mut self, json: &str) {
        self.0.extend(json.as_bytes());
    }

    fn key(&mut self, name: &[u8]) {
        self.0.push(b'"');
        self.0.extend(name);
        self.raw("\":");
    }

    pub fn flag(&mut self, name: &str, value: bool) {
        self.key(name.as_bytes());
        self.raw(if value { "true," } else { "false," });
    }

    /// Writes `value` to the nearest `1 / one`, unless it is unknown or out of range.
    pub fn number(&mut self, name: &[u8], value: f64, one: u32, limit: f64) {
        if !(0.0..=limit).contains(&value) {
            return;
        }
        self.key(name);
        let (digits, mut place) = ((value * f64::from(one) + 0.5) as u32, one);
        while digits / 10 >= place {
            place *= 10;
        }
        while place > 0 {
            self.0.push(b'0' + (digits / place % 10) as u8);
            if place == one && one > 1 {
                self.0.push(b'.');
            }
            place /= 10;
        }
        self.0.push(b',');
    }

    /// Writes `text` without control characters and cut to fit a label, unless it is empty.
    pub fn text(&mut self, name: &[u8], text: &[u8]) {
        if text.is_empty() {
            return;
        }
        self.key(name);
        self.0.push(b'"');
        let mut rest = text.get(..limits::LABEL_BYTES).unwrap_or(text);
        while let Some(character) = take_character(&mut rest) {
            if matches!(character.get(), 0x22 | 0x5c) {
                self.0.push(b'\\');
            }
            if !matches!(character.get(), 0..0x20 | 0x7f | 0xc280..0xc2a0) {
                let bytes = character.get().to_be_bytes();
                self.0.extend(&bytes[character.leading_zeros() as usize / 8..]);
            }
        }
        self.raw("\",");
    }

    /// Ends an object or a list with `closing`, in place of its last comma.
    pub fn close(&mut self, closing: &str) {
        self.0.rewind(self.0.len() - 1);
        self.raw(closing);
    }

    /// Writes every field that is known.
    pub fn facts(&mut self, facts: &Facts) {
        let mut names = const { NAMES.bytes() };
        for (value, unit) in facts.numbers().zip(&UNITS) {
            let (one, limit) = match unit {
                Unit::Count => (1, limits::COUNT),
                Unit::Probability => (1_000_000, 1.0),
                Unit::Milliseconds | Unit::PerSecond => (10, limits::DAY_MS),
            };
            self.number(take_name(&mut names), value, one, limit);
        }
        facts.labels().for_each(|text| self.text(take_name(&mut names), text));
    }
}

#[inline(never)]
fn take_name(names: &mut &'static [u8]) -> &'static [u8] {
    let (name, rest) = names[1..].split_at(names[0].into());
    *names = rest;
    name
}
