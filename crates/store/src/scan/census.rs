//! Counts the samples of every group, to find the largest among very many.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;

use super::placer::{Keys, Placer};
use super::rows::for_each_chunk;
use super::{Full, Visitor};
use crate::blocks::Block;
use crate::summary::{Key, Question, Split};

pub struct Census {
    question: Arc<Question>,
    keys: Keys,
    samples: Vec<u64>,
    room_bytes: usize,
}

impl Census {
    pub fn new(question: &Arc<Question>, room_bytes: usize) -> Self {
        let keys = Keys::up_to(usize::MAX);
        Self { question: question.clone(), keys, samples: Vec::new(), room_bytes }
    }
}

impl Visitor for Census {
    fn visit(&mut self, block: &Block) -> Result<(), Full> {
        let mut placer = Placer::new(block, &self.question, &Split::None);
        for_each_chunk(block, &self.question.selection, |rows| {
            let runs = placer.runs(rows, &mut self.keys)?;
            self.samples.resize(self.keys.known.len(), 0);
            runs.iter().for_each(|run| self.samples[run.place - 1] += run.rows.len() as u64);
            if self.keys.bytes > self.room_bytes { Err(Full) } else { Ok(()) }
        })
    }
}

/// One page of keys, and how many there are in all.
pub fn largest(counts: Vec<Census>, offset: usize, limit: usize) -> (Vec<Key>, usize) {
    let mut merged = HashMap::<Key, u64>::default();
    for census in counts {
        for (key, samples) in census.keys.known.into_iter().zip(census.samples) {
            *merged.entry(key).or_default() += samples;
        }
    }
    let mut groups =
        Vec::from_iter(merged.into_iter().map(|(key, samples)| (Reverse(samples), key)));
    groups.sort_unstable();
    let group_count = groups.len();
    (groups.into_iter().skip(offset).take(limit).map(|(_, key)| key).collect(), group_count)
}
