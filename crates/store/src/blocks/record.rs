//! A column as it is stored, and as an export of history has it.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use ttft_sample::{Dimension, Ending, Field, Sample, SampleId};
use ttft_stats::FOLDS;

use super::builder::BLOCK_SAMPLES;
use super::packed::Packed;
use super::source::Coding;
use super::{Block, Column, Extent, Source, tags};
use crate::selection::day_of;

#[derive(Serialize, Deserialize, sqlx::FromRow)]
pub struct Record {
    pub name: String,
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub codes: Vec<u8>,
    pub texts: Vec<String>,
    pub reals: Vec<f64>,
    /// Only history has one, since nothing could make it again.
    pub checksum: Option<i64>,
}

fn to_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

impl Record {
    /// CRC-32 of the column, and of what its block says of its samples.
    pub fn checksum_in(&self, extent: Extent) -> i64 {
        let mut sum = crc32fast::Hasher::new();
        let (earliest, latest) = extent.milliseconds_since_midnight();
        sum.update(format!("{} {} {earliest} {latest}\n", self.name, extent.samples).as_bytes());
        sum.update(&self.codes);
        self.texts.iter().flat_map(|text| [text, "\n"]).for_each(|it| sum.update(it.as_bytes()));
        self.reals.iter().for_each(|real| sum.update(&real.to_be_bytes()));
        sum.finalize().into()
    }
}

impl Block {
    /// A column in which no sample has a value is left out.
    pub fn records(&self) -> Vec<Record> {
        let filled = self.columns.iter().filter(|(_, column)| !column.codes.is_all_zero());
        Vec::from_iter(filled.map(|(source, column)| Record {
            name: source.stored_name(),
            codes: column.codes.as_bytes().into(),
            texts: column.texts.clone(),
            reals: column.reals.clone(),
            checksum: None,
        }))
    }

    /// `None` if a record is damaged, or is not one that `sources` are read from.
    pub fn of_records(extent: Extent, records: Vec<Record>, sources: &[Source]) -> Option<Self> {
        let parts = sources.iter().flat_map(Source::parts);
        let codings = foldhash::HashMap::from_iter(parts.map(|it| (it.stored_name(), it.coding())));
        let mut found = foldhash::HashMap::default();
        for record in records {
            if record.checksum.is_some_and(|sum| sum != record.checksum_in(extent)) {
                return None;
            }
            let Record { name, codes, texts, reals, .. } = record;
            let (codes, coding) =
                (Packed::from_bytes(codes, extent.samples)?, *codings.get(&name)?);
            found.insert(name, Arc::new(Column { codes, coding, texts, reals }));
        }
        let stored = |source: &Source| {
            let absent = || Arc::new(Column::absent(source.coding(), extent.samples));
            found.get(&source.stored_name()).cloned().unwrap_or_else(absent)
        };
        let columns = sources.iter().map(|source| {
            let column = match source {
                Source::Dimension(Dimension::Tag(tag)) => Arc::new(
                    stored(source).recoded(extent.samples, |json| tags::value_in(json, tag)),
                ),
                Source::Dimension(Dimension::TagNames) => {
                    Arc::new(stored(source).recoded(extent.samples, tags::names_in))
                }
                Source::Dimension(Dimension::Path(_)) => {
                    let parts = Vec::from_iter(source.parts().iter().map(stored));
                    Arc::new(Column::joined(&parts, extent.samples))
                }
                _ => stored(source),
            };
            (source.clone(), column)
        });
        Some(Self { extent, columns: columns.collect() })
    }

    /// For records that came from outside. `None` unless each value is one that a sample may have.
    pub fn of_foreign_records(extent: Extent, records: Vec<Record>) -> Option<Self> {
        let is_possible = (1..=BLOCK_SAMPLES).contains(&extent.samples)
            && [extent.earliest, extent.latest].map(day_of) == [extent.day; 2]
            && records.iter().all(|record| record.checksum.is_some());
        let block =
            Self::of_records(extent, is_possible.then_some(records)?, &Source::of_history())?;
        block.columns.iter().all(|(source, it)| is_sound(source, it, extent)).then_some(block)
    }
}

fn is_sound(source: &Source, column: &Column, extent: Extent) -> bool {
    let codes = match (source, column.coding) {
        (Source::Time, _) => extent.time_code(extent.earliest)..=extent.time_code(extent.latest),
        (Source::Ending, _) => 1..=2 * Ending::ALL.len() as u32,
        (Source::Fold, _) => 1..=FOLDS as u32,
        (_, Coding::Scaled(_)) => 0..=ttft_sample::limits::COUNT as u32 + 1,
        (_, Coding::Reals) => 0..=column.reals.len() as u32,
        (_, Coding::Texts) => 0..=column.texts.len() as u32,
    };
    let mut sample = Sample::new(SampleId(0), Timestamp::UNIX_EPOCH);
    let mut fits = |field, value| sample.set(field, value).is_ok();
    let mut texts = column.texts.iter();
    column.unpacked(extent.samples).iter().all(|code| codes.contains(code))
        && match source {
            Source::Number(number) => {
                column.reals.iter().all(|&real| fits(Field::Number(*number), real.into()))
            }
            Source::Dimension(Dimension::Label(label)) => {
                texts.all(|text| fits(Field::Label(*label), text.as_str().into()))
            }
            Source::Tags => {
                texts.all(|json| serde_json::from_str(json).is_ok_and(|it| fits(Field::Tags, it)))
            }
            _ => texts.all(|text| text.len() < 20 && text.bytes().all(|it| it.is_ascii_graphic())),
        }
}
