//! Turns rows, and smaller blocks, into a block.

use std::sync::Arc;

use foldhash::HashMap;
use jiff::ToSpan;
use jiff::civil::Date;
use sqlx::postgres::{PgRow, PgValueRef};
use sqlx::{Row, ValueRef};
use ttft_sample::{Dimension, Label};

use super::key::Key;
use super::packed::Packed;
use super::source::Coding;
use super::{Block, Column, Extent, Source};
use crate::selection::start_of;

/// A run of equal values packs into no bits, and is filtered or added up in one step. The first decides
/// which phases a turn has, and the others are the commonest filters.
const SORTED_BY: [Label; 4] = [Label::Connection, Label::Model, Label::Country, Label::Route];
/// Large enough that a block's overhead is lost in its rows, and small enough to rewrite often.
pub const BLOCK_SAMPLES: usize = 65_536;
/// A block ends early at this much text, since senders can make every label long and different.
const BLOCK_TEXT_BYTES: usize = 4 << 20;
const DAY_MICROSECONDS: i64 = 86_400_000_000;

pub struct Builder {
    day: Date,
    /// The time comes first.
    columns: Vec<ColumnBuilder>,
}

struct ColumnBuilder {
    source: Source,
    coding: Coding,
    codes: Vec<u32>,
    /// The code of each text or real, by its bytes as Postgres sends them.
    known: HashMap<Box<[u8]>, u32>,
    known_bytes: usize,
}

impl Builder {
    /// `sources` must start with the time.
    pub fn new(day: Date, sources: &[Source]) -> Self {
        let growing = |source: &Source| ColumnBuilder {
            source: source.clone(),
            coding: source.coding(),
            codes: Vec::new(),
            known: HashMap::default(),
            known_bytes: 0,
        };
        Self { day, columns: sources.iter().map(growing).collect() }
    }

    pub fn samples(&self) -> usize {
        self.columns[0].codes.len()
    }

    pub fn has_room_for(&self, samples: usize) -> bool {
        let text_bytes: usize = self.columns.iter().map(|column| column.known_bytes).sum();
        self.samples() + samples <= BLOCK_SAMPLES && text_bytes < BLOCK_TEXT_BYTES
    }

    /// The row holds each source's expression, in binary.
    pub fn push_row(&mut self, row: &PgRow) -> Result<(), sqlx::Error> {
        for (at, column) in self.columns.iter_mut().enumerate() {
            let code = column.code_of(&row.try_get_raw(at)?).map_err(sqlx::Error::Decode)?;
            column.codes.push(code);
        }
        Ok(())
    }

    /// `rows` are places in the block. No text of any other comes along.
    fn push_rows(&mut self, block: &Block, rows: &[usize]) {
        for growing in &mut self.columns {
            let column = block.column(&growing.source);
            let codes = column.unpacked(block.extent.samples);
            if let Coding::Scaled(_) = growing.coding {
                growing.codes.extend(rows.iter().map(|&row| codes[row]));
                continue;
            }
            let mut new_codes = vec![0; 1 + column.texts.len() + column.reals.len()];
            for code in rows.iter().map(|&row| codes[row]) {
                if code > 0 && new_codes[code as usize] == 0 {
                    new_codes[code as usize] = match growing.coding {
                        Coding::Reals => growing.place(&column.number(code).to_be_bytes()),
                        _ => growing.place(column.texts[code as usize - 1].as_bytes()),
                    };
                }
                growing.codes.push(new_codes[code as usize]);
            }
        }
    }

    pub fn push_block(&mut self, block: &Block) {
        self.push_rows(block, &Vec::from_iter(0..block.extent.samples));
    }

    pub fn finish(self) -> Block {
        let times = &self.columns[0].codes;
        let moment = |code: Option<&u32>| {
            start_of(self.day) + i64::from(code.map_or(0, |code| code - 1)).milliseconds()
        };
        let extent = Extent {
            day: self.day,
            earliest: moment(times.iter().min()),
            latest: moment(times.iter().max()),
            samples: times.len(),
        };
        let order = self.order();
        let columns = (self.columns.into_iter())
            .map(|column| (column.source.clone(), Arc::new(column.finish(&order))));
        Block { extent, columns: columns.collect() }
    }

    fn order(&self) -> Vec<usize> {
        let labels = SORTED_BY.map(|label| Source::Dimension(Dimension::Label(label)));
        let mut keys = vec![0_u128; self.samples()];
        for source in labels.iter().chain([&Source::Time]) {
            if let Some(column) = self.columns.iter().find(|column| column.source == *source) {
                let bits = if *source == Source::Time { 32 } else { 24 };
                for (key, &code) in keys.iter_mut().zip(&column.codes) {
                    *key = *key << bits | u128::from(code);
                }
            }
        }
        let mut order = Vec::from_iter(0..keys.len());
        order.sort_unstable_by_key(|&row| keys[row]);
        order
    }
}

impl Block {
    /// A block of the samples at these places, of which there must be one or more.
    pub fn only(&self, rows: &[usize]) -> Self {
        let others = self.columns.keys().filter(|source| **source != Source::Time).cloned();
        let sources = Vec::from_iter([Source::Time].into_iter().chain(others));
        let mut builder = Builder::new(self.extent.day, &sources);
        builder.push_rows(self, rows);
        builder.finish()
    }
}

impl ColumnBuilder {
    fn code_of(&mut self, value: &PgValueRef) -> Result<u32, sqlx::error::BoxDynError> {
        if let Source::Key(_) = self.source {
            return Ok(Key::code((!value.is_null()).then(|| value.as_bytes()).transpose()?));
        }
        if value.is_null() {
            return Ok(0);
        }
        let bytes = value.as_bytes()?;
        let Coding::Scaled(scale) = self.coding else { return Ok(self.place(bytes)) };
        let scaled = match bytes.try_into() {
            Ok(integer) => i32::from_be_bytes(integer) as u32,
            Err(_) if self.source == Source::Time => {
                (i64::from_be_bytes(bytes.try_into()?).rem_euclid(DAY_MICROSECONDS) / 1_000) as u32
            }
            Err(_) => (f64::from_be_bytes(bytes.try_into()?) * scale + 0.5) as u32,
        };
        Ok(scaled.saturating_add(1))
    }

    fn place(&mut self, bytes: &[u8]) -> u32 {
        self.known.get(bytes).copied().unwrap_or_else(|| {
            let code = self.known.len() as u32 + 1;
            self.known.insert(bytes.into(), code);
            self.known_bytes += bytes.len();
            code
        })
    }

    fn finish(self, order: &[usize]) -> Column {
        let mut codes = Vec::from_iter(order.iter().map(|&row| self.codes[row]));
        // Reals from 0 up sort as their big-endian bytes do.
        let mut known = Vec::from_iter(self.known);
        known.sort_unstable();
        if !known.is_empty() {
            let mut sorted_codes = vec![0; known.len() + 1];
            known.iter().zip(1..).for_each(|((_, old), new)| sorted_codes[*old as usize] = new);
            codes.iter_mut().for_each(|code| *code = sorted_codes[*code as usize]);
        }
        let listed = known.iter().map(|(bytes, _)| bytes);
        let (texts, reals) = match self.coding {
            Coding::Texts => {
                (listed.map(|bytes| String::from_utf8_lossy(bytes).into()).collect(), Vec::new())
            }
            _ => {
                let reals = listed.filter_map(|bytes| bytes.first_chunk().copied());
                (Vec::new(), reals.map(f64::from_be_bytes).collect())
            }
        };
        Column { codes: Packed::new(&codes), coding: self.coding, texts, reals }
    }
}
