//! A sample as JSON: from a beacon, and to and from an export.

use std::borrow::Cow;
use std::fmt;

use jiff::Timestamp;
use serde::de::{Deserializer, Error as _, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::check::check_number;
use super::{Field, Filter, Invalid, Sample, SampleId};
use crate::{Flag, Label, Number, Source, Unit, limits};

impl Sample {
    /// Reads one entry of a beacon's `samples`. The collector's own fields are ignored.
    pub fn from_beacon(json: &str, received: Timestamp) -> Result<Self, Invalid> {
        let is_sent = |field| match field {
            Field::Label(label) => label.source() == Source::Probe,
            _ => field != Field::Flag(Flag::Inferred),
        };
        Reader::read(json, "age_ms", is_sent, &mut |_| {}, |age| {
            let age_ms = check_number(Unit::Milliseconds, age)
                .map_err(|problem| Invalid::new("age_ms", problem))?;
            Timestamp::from_millisecond(received.as_millisecond() - age_ms.round() as i64)
                .map_err(|error| Invalid::new("age_ms", error))
        })
    }

    /// Reads an exported sample. `read_time` decides which spellings of `time` are understood.
    pub fn from_export(
        json: &str,
        note_unknown: &mut dyn FnMut(&str),
        read_time: impl FnOnce(&Value) -> Result<Timestamp, Invalid>,
    ) -> Result<Self, Invalid> {
        Reader::read(json, "time", |_| true, note_unknown, read_time)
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

/// As the API lists it.
impl<'de> Deserialize<'de> for Sample {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let read_time = |time: &Value| {
            Timestamp::deserialize(time).map_err(|problem| Invalid::new("time", problem))
        };
        let json = Box::<RawValue>::deserialize(deserializer)?;
        Self::from_export(json.get(), &mut |_| {}, read_time).map_err(D::Error::custom)
    }
}

/// In JSON these are text, as people type them.
macro_rules! as_text {
    ($($kind:ty),+) => {$(
        impl Serialize for $kind {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $kind {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    )+};
}

as_text!(Number, Filter);

/// Reads a sample in one pass.
struct Reader<'a> {
    /// The name of the entry that says when the turn began.
    time_name: &'static str,
    is_wanted: fn(Field) -> bool,
    note_unknown: &'a mut dyn FnMut(&str),
    sample: Sample,
    id: Value,
    time: Value,
    /// The entry whose value is being read. Well-formed JSON can fail too: `1e999`, or half of a surrogate pair.
    reading: Option<&'static str>,
    first_fault: Option<Invalid>,
}

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Reader<'a> {
    fn read(
        json: &str,
        time_name: &'static str,
        is_wanted: fn(Field) -> bool,
        note_unknown: &'a mut dyn FnMut(&str),
        read_time: impl FnOnce(&Value) -> Result<Timestamp, Invalid>,
    ) -> Result<Sample, Invalid> {
        let mut reader = Self {
            time_name,
            is_wanted,
            note_unknown,
            sample: Sample::new(SampleId(0), Timestamp::UNIX_EPOCH),
            id: Value::Null,
            time: Value::Null,
            reading: None,
            first_fault: None,
        };
        let mut parser = serde_json::Deserializer::from_str(json);
        let parsed = parser.deserialize_map(&mut reader).and_then(|()| parser.end());
        parsed.map_err(|error| match reader.reading {
            Some(name) => Invalid::new(name, format!("cannot be read: {error}")),
            None => Invalid::new("a sample", "must be a JSON object"),
        })?;
        let required = |name, value| match value {
            Value::Null => Err(Invalid::new(name, "is required")),
            value => Ok(value),
        };
        reader.sample.time = read_time(&required(time_name, reader.time)?)?;
        reader.sample.id = required("id", reader.id)?.as_str().unwrap_or_default().parse()?;
        reader.first_fault.map_or_else(|| reader.sample.complete(), Err)
    }

    fn value<'de, A: MapAccess<'de>>(
        &mut self,
        name: &'static str,
        map: &mut A,
    ) -> Result<Value, A::Error> {
        self.reading = Some(name);
        map.next_value().inspect(|_| self.reading = None)
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(Name(name)) = map.next_key()? {
            if let Some(field) = Field::from_name(&name).filter(|&field| (self.is_wanted)(field)) {
                let value = self.value(field.name(), &mut map)?;
                if let Err(fault) = self.sample.set(field, value) {
                    self.first_fault.get_or_insert(fault);
                }
            } else if name == "id" {
                self.id = self.value("id", &mut map)?;
            } else if name == self.time_name {
                self.time = self.value(self.time_name, &mut map)?;
            } else if is_too_deep(map.next_value()?) {
                let fault = format!("a field is nested more than {} levels deep", limits::NESTING);
                self.first_fault.get_or_insert(Invalid(fault));
            } else {
                (self.note_unknown)(&name);
            }
        }
        Ok(())
    }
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
