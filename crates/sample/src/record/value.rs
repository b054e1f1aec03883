//! What each field may hold. Beacons and imported files both pass through here.

use serde_json::Value;

use super::Sample;
use super::check::{check_number, check_tags, check_text};
use super::timeline::check_timeline;
use crate::{Flag, Label, Number, Unit};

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
