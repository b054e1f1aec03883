//! What each field may hold. Beacons and imported files both pass through here.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Sample;
use super::timeline::check_timeline;
use crate::{Flag, Label, Number, Text, Unit, limits};

/// Why a value was refused. It never quotes a sample's value, so it is safe to store and to log.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

impl Invalid {
    pub fn new(field: &str, problem: impl std::fmt::Display) -> Self {
        Self(format!("{field} {problem}"))
    }
}

/// Any field but `id` and `time`, which every sample has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Number(Number),
    Label(Label),
    Flag(Flag),
    Tags,
    Timeline,
}

impl Field {
    pub fn all() -> impl Iterator<Item = Self> {
        (Number::ALL.into_iter().map(Self::Number))
            .chain(Label::ALL.map(Self::Label))
            .chain(Flag::ALL.map(Self::Flag))
            .chain([Self::Tags, Self::Timeline])
    }

    pub fn from_name(name: &str) -> Option<Self> {
        (Number::from_name(name).map(Self::Number))
            .or_else(|| Label::from_name(name).map(Self::Label))
            .or_else(|| Flag::from_name(name).map(Self::Flag))
            .or_else(|| [Self::Tags, Self::Timeline].into_iter().find(|it| it.name() == name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Number(number) => number.name(),
            Self::Label(label) => label.name(),
            Self::Flag(flag) => flag.name(),
            Self::Tags => "tags",
            Self::Timeline => "timeline",
        }
    }
}

impl Sample {
    /// Checks a value against its field's limits and keeps it. `null` clears the field.
    pub fn set(&mut self, field: Field, value: Value) -> Result<(), Invalid> {
        if value.is_null() {
            self.clear(field);
            return Ok(());
        }
        let invalid = |problem: String| Invalid::new(field.name(), problem);
        match field {
            Field::Number(number) => {
                self[number] = Some(check_number(number.unit(), &value).map_err(invalid)?)
            }
            Field::Label(label) => {
                self[label] = check_text(label.text(), value).map_err(invalid)?
            }
            Field::Flag(flag) => {
                self[flag] =
                    Some(value.as_bool().ok_or_else(|| invalid("must be true or false".into()))?);
            }
            Field::Tags => self.tags = check_tags(value).map_err(invalid)?,
            Field::Timeline => self.timeline = check_timeline(value).map_err(invalid)?,
        }
        Ok(())
    }

    /// A field's value as JSON, `null` if it is absent.
    pub fn get(&self, field: Field) -> Value {
        match field {
            Field::Number(number) if number.unit() == Unit::Count => {
                self[number].map(|n| n as u64).into()
            }
            Field::Number(number) => self[number].into(),
            Field::Label(label) => self[label].clone().into(),
            Field::Flag(flag) => self[flag].into(),
            Field::Tags if self.tags.is_empty() => Value::Null,
            Field::Tags => Value::from_iter(self.tags.clone()),
            Field::Timeline if self.timeline.is_empty() => Value::Null,
            Field::Timeline => serde_json::json!(self.timeline),
        }
    }

    pub fn clear(&mut self, field: Field) {
        match field {
            Field::Number(number) => self[number] = None,
            Field::Label(label) => self[label] = None,
            Field::Flag(flag) => self[flag] = None,
            Field::Tags => self.tags.clear(),
            Field::Timeline => self.timeline.clear(),
        }
    }
}

pub(super) fn check_number(unit: Unit, value: &Value) -> Result<f64, String> {
    let number = value.as_f64().ok_or("must be a number")?;
    let (lowest, highest) = match unit {
        Unit::Milliseconds => (0.0, limits::DAY_MS),
        Unit::Count | Unit::PerSecond => (0.0, limits::COUNT),
        Unit::Probability => (limits::LOWEST_SAMPLE_RATE, 1.0),
    };
    if !(lowest..=highest).contains(&number) {
        return Err(format!("must be between {lowest} and {highest}"));
    }
    // `abs` turns -0 into 0.
    match unit {
        Unit::Milliseconds => Ok((number.abs() * 10.0).round() / 10.0),
        Unit::Count if number.fract() != 0.0 => Err("must be a whole number".into()),
        _ => Ok(number.abs()),
    }
}

pub(super) fn check_text(kind: Text, value: Value) -> Result<Option<String>, String> {
    let mut text = match value {
        Value::String(text) => text,
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        Value::Null => String::new(),
        _ => return Err("must be text".into()),
    };
    if text.len() > limits::LABEL_BYTES {
        return Err(format!("is longer than {} bytes", limits::LABEL_BYTES));
    }
    if text.contains(char::is_control) {
        return Err("contains a control character".into());
    }
    if text.trim().len() < text.len() {
        text = text.trim().to_owned();
    }
    if text.is_empty() {
        return Ok(None);
    }
    match kind {
        Text::Free | Text::Id => {}
        Text::OneOf(choices) => {
            text.make_ascii_lowercase();
            if !choices.contains(&text.as_str()) {
                return Err(format!("must be one of {}", choices.join(", ")));
            }
        }
        Text::Code => {
            text.make_ascii_uppercase();
            if text.len() != 2 || !text.bytes().all(|byte| byte.is_ascii_uppercase()) {
                return Err("must be a two-letter code".into());
            }
        }
    }
    Ok(Some(text))
}

fn check_tags(value: Value) -> Result<BTreeMap<String, String>, String> {
    let Value::Object(given) = value else { return Err("must be an object".into()) };
    if given.len() > limits::TAGS {
        return Err(format!("has more than {} entries", limits::TAGS));
    }
    let mut tags = BTreeMap::new();
    for (name, value) in given {
        if !is_tag_name(&name) {
            let most = limits::TAG_NAME_BYTES;
            return Err(format!(
                "has a name that is not up to {most} bytes of letters, digits, _, - and ."
            ));
        }
        let text = check_text(Text::Free, value)
            .map_err(|problem| format!("has a value that {problem}"))?;
        tags.extend(text.map(|text| (name, text)));
    }
    Ok(tags)
}

pub(super) fn is_tag_name(name: &str) -> bool {
    (1..=limits::TAG_NAME_BYTES).contains(&name.len())
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.'))
}
