//! A sample while it is put together, and its JSON. Nothing that the collector would refuse gets in.

use ttft_sample::{Flag, Label, Number, Unit, limits};
use ttft_stream::text::number;
use ttft_stream::{TOLD_LABELS, TOLD_NUMBERS};

#[derive(Clone)]
struct Entry {
    is_tag: bool,
    name: Vec<u8>,
    json: Vec<u8>,
}

#[derive(Clone, Default)]
pub struct Sample(Vec<Entry>);

impl Sample {
    /// Sets a number. One that is unknown or out of range leaves the field as it is.
    pub fn number(&mut self, field: Number, value: f64) {
        let (decimals, limit) = match field.unit() {
            Unit::Count => (0, limits::COUNT),
            Unit::Probability => (6, 1.0),
            Unit::Milliseconds | Unit::PerSecond => (1, limits::DAY_MS),
        };
        // Differences of equal times can come out a hair below zero.
        if value > -0.01 && value <= limit {
            let mut json = Vec::new();
            write_number(&mut json, value, decimals);
            self.set(false, field.name().as_bytes(), json);
        }
    }

    pub fn label(&mut self, field: Label, text: &[u8]) {
        if field != Label::Cache || matches!(text, b"miss" | b"prefix" | b"semantic" | b"") {
            self.text(field.name(), text);
        }
    }

    pub fn text(&mut self, name: &str, text: &[u8]) {
        self.set(false, name.as_bytes(), quoted(text));
    }

    pub fn flag(&mut self, field: Flag, value: bool) {
        self.set(false, field.name().as_bytes(), if value { "true" } else { "false" }.into());
    }

    /// Sets the field of this name, if it is one that an app may know better. Says whether it is.
    pub fn told(&mut self, name: &[u8], text: &[u8]) -> bool {
        if let Some(field) = TOLD_NUMBERS.iter().find(|field| field.name().as_bytes() == name) {
            self.number(*field, number(text));
        } else if let Some(field) = [TOLD_LABELS.as_slice(), &[Label::Route, Label::Release]]
            .into_iter()
            .find_map(|fields| fields.iter().find(|field| field.name().as_bytes() == name))
        {
            self.label(*field, text);
        } else {
            return false;
        }
        true
    }

    pub fn tag(&mut self, name: &[u8], text: &[u8]) {
        let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
        if (1..=limits::TAG_NAME_BYTES).contains(&name.len()) && name.iter().all(is_allowed) {
            self.set(true, name, quoted(text));
        }
    }

    /// Takes over every value of `other`.
    pub fn overlay(&mut self, other: &Self) {
        for entry in &other.0 {
            self.set(entry.is_tag, &entry.name, entry.json.clone());
        }
    }

    /// Empty `json` removes the value.
    fn set(&mut self, is_tag: bool, name: &[u8], json: Vec<u8>) {
        self.0.retain(|entry| entry.is_tag != is_tag || entry.name != name);
        let has_room = !is_tag || self.0.iter().filter(|entry| entry.is_tag).count() < limits::TAGS;
        if has_room && !json.is_empty() {
            self.0.push(Entry { is_tag, name: name.to_vec(), json });
        }
    }

    /// The members of the sample's JSON object, each followed by a comma.
    pub fn members(&self) -> Vec<u8> {
        let (mut members, mut tags) = (Vec::new(), Vec::new());
        for entry in &self.0 {
            write(
                if entry.is_tag { &mut tags } else { &mut members },
                &[b"\"", &entry.name, b"\":", &entry.json, b","],
            );
        }
        if tags.pop().is_some() {
            write(&mut members, &[b"\"tags\":{", &tags, b"},"]);
        }
        members
    }
}

pub fn write(json: &mut Vec<u8>, parts: &[&[u8]]) {
    for part in parts {
        json.extend_from_slice(part);
    }
}

/// Writes a number that is not negative, rounded.
pub fn write_number(json: &mut Vec<u8>, value: f64, decimals: u32) {
    let one = 10u32.pow(decimals);
    let digits = (value * f64::from(one) + 0.5) as u32;
    let mut place = one;
    while digits / 10 >= place {
        place *= 10;
    }
    while place > 0 {
        json.push(b'0' + (digits / place % 10) as u8);
        if place == one && decimals > 0 {
            json.push(b'.');
        }
        place /= 10;
    }
}

/// A JSON string of `text`, without control characters and cut to fit a label. Empty if nothing is left.
pub fn quoted(mut text: &[u8]) -> Vec<u8> {
    let (mut json, mut room) = (Vec::new(), limits::LABEL_BYTES);
    while let Some((character, rest)) =
        crate::paint::split_character(text).filter(|(first, _)| first.len() <= room)
    {
        text = rest;
        if !matches!(character, [..b' ' | 0x7f] | [0xc2, ..0xa0]) {
            room -= character.len();
            let escape: &[u8] = if matches!(character, b"\"" | b"\\") { b"\\" } else { b"" };
            write(&mut json, &[escape, character]);
        }
    }
    let mut whole = Vec::new();
    if !json.is_empty() {
        write(&mut whole, &[b"\"", &json, b"\""]);
    }
    whole
}
