//! A sample as JSON: from a beacon, and to and from an export.

use std::borrow::Cow;
use std::fmt;

use jiff::Timestamp;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::value::check_number;
use super::{Field, Invalid, Sample};
use crate::{Label, Source, Unit, limits};

impl Sample {
    /// Reads one entry of a beacon's `samples`. The collector's own fields are ignored.
    pub fn from_beacon(json: &str, received: Timestamp) -> Result<Self, Invalid> {
        let entries = Entries::parse(json)?;
        let age_ms = check_number(Unit::Milliseconds, &entries.required("age_ms")?)
            .map_err(|problem| Invalid::new("age_ms", problem))?;
        let time = Timestamp::from_millisecond(received.as_millisecond() - age_ms.round() as i64)
            .map_err(|error| Invalid::new("age_ms", error))?;
        entries.sample(
            time,
            |field| !matches!(field, Field::Label(label) if label.source() == Source::Collector),
        )
    }

    /// Reads an exported sample. `read_time` decides which spellings of `time` are understood.
    pub fn from_export(
        json: &str,
        read_time: impl FnOnce(&Value) -> Result<Timestamp, Invalid>,
    ) -> Result<Self, Invalid> {
        let entries = Entries::parse(json)?;
        entries.sample(read_time(&entries.required("time")?)?, |_| true)
    }

    /// Fails if a required field was never set.
    pub fn complete(self) -> Result<Self, Invalid> {
        match self[Label::Outcome] {
            Some(_) => Ok(self),
            None => Err(Invalid::new("outcome", "is required")),
        }
    }
}

impl Serialize for Sample {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &format_args!("{}", self.id))?;
        map.serialize_entry("time", &format_args!("{:.3}", self.time))?;
        for field in Field::all() {
            let value = self.get(field);
            // An unknown country is stated, since every reader asks for it.
            if !value.is_null() || field == Field::Label(Label::Country) {
                map.serialize_entry(field.name(), &value)?;
            }
        }
        map.end()
    }
}

/// An object's entries, with the values still unparsed so that a fault names its field.
struct Entries<'a>(Vec<(Name<'a>, &'a RawValue)>);

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Entries<'a> {
    fn parse(json: &'a str) -> Result<Self, Invalid> {
        serde_json::from_str(json).map_err(|_| Invalid::new("a sample", "must be a JSON object"))
    }

    fn required(&self, wanted: &str) -> Result<Value, Invalid> {
        let raw = self.0.iter().rfind(|(name, _)| name.0 == wanted).map(|(_, raw)| raw);
        let value = raw.map(|raw| parse_value(wanted, raw)).transpose()?;
        value.filter(|value| !value.is_null()).ok_or_else(|| Invalid::new(wanted, "is required"))
    }

    fn sample(&self, time: Timestamp, wanted: impl Fn(Field) -> bool) -> Result<Sample, Invalid> {
        let mut sample =
            Sample::new(self.required("id")?.as_str().unwrap_or_default().parse()?, time);
        for (name, raw) in &self.0 {
            match Field::from_name(&name.0).filter(|&field| wanted(field)) {
                Some(field) => sample.set(field, parse_value(field.name(), raw)?)?,
                None if is_too_deep(raw) => {
                    return Err(Invalid(format!(
                        "a field is nested more than {} levels deep",
                        limits::NESTING
                    )));
                }
                None => {}
            }
        }
        sample.complete()
    }
}

/// Well-formed JSON can still fail here: `1e999`, or half of a surrogate pair.
fn parse_value(name: &str, raw: &RawValue) -> Result<Value, Invalid> {
    serde_json::from_str(raw.get())
        .map_err(|error| Invalid::new(name, format!("cannot be read: {error}")))
}

fn is_too_deep(raw: &RawValue) -> bool {
    fn deeper_than(levels: usize, value: &Value) -> bool {
        match value {
            Value::Array(items) => {
                levels == 0 || items.iter().any(|item| deeper_than(levels - 1, item))
            }
            Value::Object(map) => {
                levels == 0 || map.values().any(|item| deeper_than(levels - 1, item))
            }
            _ => false,
        }
    }
    raw.get().starts_with(['[', '{'])
        && serde_json::from_str(raw.get())
            .map_or(true, |value| deeper_than(limits::NESTING, &value))
}

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Vec::with_capacity(48)))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
