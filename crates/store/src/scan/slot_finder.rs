//! Finds which group, and which part of it, each row belongs to.

use std::ops::Range;

use foldhash::HashMap;
use indexmap::IndexSet;
use ttft_question::{Key, Question, Split};

use super::rows::Rows;
use super::{Full, kernels};
use crate::blocks::{Block, CHUNK, Chunk, Column, Source};

/// With more combinations of codes than this, a table of them all would be mostly unused.
const LARGEST_TABLE: u64 = 1 << 17;
/// With up to this many cuts in a block, comparing a time with each is quicker than searching.
const FEW_CUTS: usize = 8;
const UNSEEN: u32 = u32::MAX;

/// Numbers groups from 1, by their keys. Group 0 is all the others.
#[derive(Clone)]
pub struct Keys {
    pub known: IndexSet<Key, foldhash::fast::RandomState>,
    /// `None` if no more are taken in.
    room: Option<usize>,
    pub bytes: usize,
}

impl Keys {
    pub fn only(keys: &[Key]) -> Self {
        Self { known: keys.iter().cloned().collect(), room: None, bytes: 0 }
    }

    pub fn up_to(room: usize) -> Self {
        Self { known: IndexSet::default(), room: Some(room), bytes: 0 }
    }

    fn number(&mut self, key: Key) -> Result<u32, Full> {
        match (self.known.get_index_of(&key), self.room) {
            (Some(at), _) => Ok(at as u32 + 1),
            (None, None) => Ok(0),
            (None, Some(room)) if self.known.len() >= room => Err(Full),
            (None, Some(_)) => {
                let value_bytes =
                    |value: &Option<String>| 56 + value.as_ref().map_or(0, String::len);
                self.bytes += 96 + key.iter().map(value_bytes).sum::<usize>();
                Ok(self.known.insert_full(key).0 as u32 + 1)
            }
        }
    }
}

/// Neighbouring rows that go to one slot: a group's number times the number of parts, plus the part.
pub struct Run {
    pub slot: usize,
    pub rows: Range<usize>,
}

/// For one block.
pub struct SlotFinder<'a> {
    groups: Grouper<'a>,
    parts: Parts<'a>,
    part_count: u32,
    runs: Vec<Run>,
    buffer: Chunk,
}

enum Parts<'a> {
    AllIn(u32),
    /// The block's first part, and the time codes at which the next ones start.
    ByTime(&'a Column, u32, Vec<u32>),
    ByFold(&'a Column),
}

struct Grouper<'a> {
    columns: Vec<&'a Column>,
    /// The group of each combination of codes that has been met; in the map if there is no table.
    table: Vec<u32>,
    map: HashMap<u64, u32>,
}

impl<'a> SlotFinder<'a> {
    pub fn new(block: &'a Block, question: &Question, split: &Split) -> Self {
        let by = question.by.iter().cloned().map(Source::Dimension);
        let columns = Vec::from_iter(by.map(|source| block.column(&source)));
        let combinations: u64 =
            columns.iter().map(|column| u64::from(column.text_codes())).product();
        let table =
            vec![UNSEEN; if combinations > LARGEST_TABLE { 0 } else { combinations as usize }];
        let parts = match split {
            Split::None => Parts::AllIn(0),
            Split::Pages => Parts::ByFold(block.column(&Source::Fold)),
            Split::Time(cuts) => {
                let extent = block.extent;
                let [first, last] = [extent.earliest, extent.latest]
                    .map(|moment| cuts.partition_point(|&cut| cut <= moment));
                match Vec::from_iter(cuts[first..last].iter().map(|&cut| extent.time_code(cut))) {
                    inside if inside.is_empty() => Parts::AllIn(first as u32),
                    inside => Parts::ByTime(block.column(&Source::Time), first as u32, inside),
                }
            }
        };
        Self {
            groups: Grouper { columns, table, map: HashMap::default() },
            parts,
            part_count: split.parts() as u32,
            runs: Vec::new(),
            buffer: Chunk::of(0),
        }
    }

    pub fn runs(&mut self, rows: &Rows, keys: &mut Keys) -> Result<&[Run], Full> {
        self.runs.clear();
        let one_group = self.groups.one_group(rows, keys)?;
        if let (Some(group), &Parts::AllIn(part)) = (one_group, &self.parts) {
            let slot = (group * self.part_count + part) as usize;
            self.runs.push(Run { slot, rows: 0..rows.count() });
            return Ok(&self.runs);
        }
        let slots = &mut [one_group.unwrap_or_default(); CHUNK][..rows.count()];
        if one_group.is_none() {
            self.groups.each_group(rows, keys, &mut self.buffer, slots)?;
        }
        self.add_parts(rows, slots);

        let (mut ends, mut count) = ([0_u16; CHUNK], 0);
        for at in 1..slots.len() {
            ends[count % CHUNK] = at as u16;
            count += usize::from(slots[at] != slots[at - 1]);
        }
        ends[count] = slots.len() as u16;
        let mut start = 0;
        self.runs.extend(ends[..=count].iter().map(|&end| {
            let rows = std::mem::replace(&mut start, end.into())..end.into();
            Run { slot: slots[rows.start] as usize, rows }
        }));
        Ok(&self.runs)
    }

    /// Turns groups into slots.
    fn add_parts(&mut self, rows: &Rows, groups: &mut [u32]) {
        groups.iter_mut().for_each(|group| *group *= self.part_count);
        match &self.parts {
            Parts::AllIn(part) => groups.iter_mut().for_each(|slot| *slot += part),
            Parts::ByFold(folds) => {
                let folds = rows.read(folds, &mut self.buffer);
                groups.iter_mut().zip(folds).for_each(|(slot, fold)| *slot += *fold - 1);
            }
            Parts::ByTime(times, first, starts) if starts.len() <= FEW_CUTS => {
                let last_codes =
                    std::array::from_fn(|at| starts.get(at).map_or(u32::MAX, |start| start - 1));
                kernels::add_ranks::<FEW_CUTS>(
                    groups,
                    1,
                    rows.read(times, &mut self.buffer),
                    last_codes,
                    1,
                );
                groups.iter_mut().for_each(|slot| *slot += first);
            }
            Parts::ByTime(times, first, starts) => {
                // A row is mostly in the same part as the one before it.
                let (mut part, mut codes) = (0, 0..0);
                for (slot, code) in groups.iter_mut().zip(&*rows.read(times, &mut self.buffer)) {
                    if !codes.contains(code) {
                        part = starts.partition_point(|start| start <= code);
                        codes = part.checked_sub(1).map_or(0, |before| starts[before])
                            ..starts.get(part).copied().unwrap_or(u32::MAX);
                    }
                    *slot += first + part as u32;
                }
            }
        }
    }
}

impl Grouper<'_> {
    /// The group of all the rows, if the chunk has no other.
    fn one_group(&mut self, rows: &Rows, keys: &mut Keys) -> Result<Option<u32>, Full> {
        let combination = self.columns.iter().try_fold(0, |combination, column| {
            Some(combination * u64::from(column.text_codes()) + u64::from(rows.constant(column)?))
        });
        combination.map(|combination| self.group(combination, keys)).transpose()
    }

    fn each_group(
        &mut self,
        rows: &Rows,
        keys: &mut Keys,
        buffer: &mut Chunk,
        groups: &mut [u32],
    ) -> Result<(), Full> {
        let mut combinations = [0_u64; CHUNK];
        for column in &self.columns {
            let codes = u64::from(column.text_codes());
            for (combination, code) in combinations.iter_mut().zip(rows.read(column, buffer)) {
                *combination = *combination * codes + u64::from(*code);
            }
        }
        for (group, combination) in groups.iter_mut().zip(combinations) {
            *group = self.group(combination, keys)?;
        }
        Ok(())
    }

    #[inline]
    fn group(&mut self, combination: u64, keys: &mut Keys) -> Result<u32, Full> {
        let group = match self.table.get_mut(combination as usize) {
            Some(group) => group,
            None => self.map.entry(combination).or_insert(UNSEEN),
        };
        if *group == UNSEEN {
            *group = keys.number(key_of(&self.columns, combination))?;
        }
        Ok(*group)
    }
}

#[cold]
fn key_of(columns: &[&Column], mut combination: u64) -> Key {
    let mut key = Key::from_iter(columns.iter().rev().map(|column| {
        let codes = u64::from(column.text_codes());
        let code = combination % codes;
        combination /= codes;
        column.text(code as u32).map(String::from)
    }));
    key.reverse();
    key
}
