//! A sample as a row of a shard: written as RowBinary, and read back from JSON.
//!
//! No column is nullable. An absent number or flag is -1, and absent text is empty.

use std::sync::LazyLock;

use bytes::BufMut;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};
use ttft_question::SiteId;
use ttft_sample::{Field, Flag, Label, Number, Sample, SampleId, Text};
use ttft_stats::FOLDS;

use crate::columns::timeline_as_json;
use crate::units::scale;

/// The bytes of the first [`KEY_COLUMNS`] columns.
pub const KEY_BYTES: usize = 28;
pub const KEY_COLUMNS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Of this type, and never absent.
    Always(&'static str),
    /// Of this type.
    Number(&'static str),
    Label,
    /// Text that seldom repeats.
    Id,
    List,
}

impl Kind {
    pub fn wire_type(self) -> &'static str {
        match self {
            Self::Always(name) | Self::Number(name) => name,
            Self::Label | Self::Id => "String",
            Self::List => "Array(String)",
        }
    }
}

/// The columns that [`encode`] writes, in order.
pub static COLUMNS: LazyLock<Vec<(&str, Kind)>> = LazyLock::new(|| {
    let number_type = |number| if scale(number).is_some() { "Int32" } else { "Float64" };
    let label_kind = |label: Label| if label.text() == Text::Id { Kind::Id } else { Kind::Label };
    let first = [
        ("site_id", Kind::Always("Int32")),
        ("time", Kind::Always("Int64")),
        ("id_high", Kind::Always("UInt64")),
        ("id_low", Kind::Always("UInt64")),
        ("fold", Kind::Always("UInt8")),
        ("hour", Kind::Number("Int8")),
        ("tag_names", Kind::List),
        ("tag_values", Kind::List),
    ];
    (first.into_iter())
        .chain(Number::ALL.map(|number| (number.name(), Kind::Number(number_type(number)))))
        .chain(Label::ALL.map(|label| (label.name(), label_kind(label))))
        .chain(Flag::ALL.map(|flag| (flag.name(), Kind::Number("Int8"))))
        .chain([(Field::Timeline.name(), Kind::Id)])
        .collect()
});

pub fn halves(id: SampleId) -> (u64, u64) {
    ((id.0 >> 64) as u64, id.0 as u64)
}

pub fn encode(site: SiteId, sample: &Sample) -> Vec<u8> {
    let mut out = Vec::with_capacity(384);
    let (id_high, id_low) = halves(sample.id);
    out.put_i32_le(site.0);
    out.put_i64_le(sample.time.as_millisecond());
    out.put_u64_le(id_high);
    out.put_u64_le(id_low);
    out.put_u8(fold_of(sample));
    out.put_i8(sample.local_hour().unwrap_or(-1));
    put_length(&mut out, sample.tags.len());
    sample.tags.keys().for_each(|name| put_text(&mut out, name));
    put_length(&mut out, sample.tags.len());
    sample.tags.values().for_each(|value| put_text(&mut out, value));
    for number in Number::ALL {
        let value = sample[number];
        match scale(number) {
            Some(scale) => out.put_i32_le(value.map_or(-1, |value| (value * scale).round() as i32)),
            None => out.put_f64_le(value.unwrap_or(-1.0)),
        }
    }
    for label in Label::ALL {
        put_text(&mut out, sample[label].as_deref().unwrap_or_default());
    }
    Flag::ALL.into_iter().for_each(|flag| out.put_i8(sample[flag].map_or(-1, i8::from)));
    put_text(&mut out, &timeline_as_json(sample).unwrap_or_default());
    out
}

/// The same as in Postgres, so that a comparison comes out the same on both.
fn fold_of(sample: &Sample) -> u8 {
    let id = sample.id.0.to_be_bytes();
    let page = sample[Label::Page].as_deref().map(str::as_bytes);
    Sha256::digest(page.unwrap_or(&id))[0] % FOLDS as u8
}

fn put_text(out: &mut Vec<u8>, text: &str) {
    put_length(out, text.len());
    out.put_slice(text.as_bytes());
}

fn put_length(out: &mut Vec<u8>, length: usize) {
    leb128::write::unsigned(out, length as u64).expect("a vector takes any write");
}

/// What to select for a [`Row`].
pub static SELECTED: LazyLock<String> = LazyLock::new(|| {
    let fields = Vec::from_iter(fields().map(Field::name)).join(", ");
    format!("time, id_high, id_low, tag_names, tag_values, tuple({fields})")
});

fn fields() -> impl Iterator<Item = Field> {
    Field::all().filter(|field| *field != Field::Tags)
}

#[derive(Deserialize)]
#[serde(try_from = "Selected")]
pub struct Row(pub Sample);

type Selected = (i64, u64, u64, Vec<String>, Vec<String>, Vec<Value>);

impl TryFrom<Selected> for Row {
    type Error = Box<dyn std::error::Error>;

    fn try_from(selected: Selected) -> Result<Self, Self::Error> {
        let (time, id_high, id_low, tag_names, tag_values, values) = selected;
        let id = SampleId(u128::from(id_high) << 64 | u128::from(id_low));
        let mut sample = Sample::new(id, Timestamp::from_millisecond(time)?);
        sample.tags = tag_names.into_iter().zip(tag_values).collect();
        for (field, value) in fields().zip(values) {
            let stored = value.as_f64().filter(|stored| *stored >= 0.0);
            match (field, value) {
                (Field::Number(number), _) => {
                    sample[number] = stored.map(|stored| stored / scale(number).unwrap_or(1.0));
                }
                (Field::Flag(flag), _) => sample[flag] = stored.map(|stored| stored > 0.0),
                (Field::Label(label), Value::String(text)) if !text.is_empty() => {
                    sample[label] = Some(text);
                }
                (Field::Timeline, Value::String(json)) if !json.is_empty() => {
                    sample.set(field, serde_json::from_str(&json)?)?;
                }
                _ => {}
            }
        }
        Ok(Self(sample))
    }
}
