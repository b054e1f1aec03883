//! Counts the samples of every group, to find the largest among very many.

use std::sync::Arc;

use foldhash::HashMap;
use ttft_question::{Key, Question, Split};

use super::rows::for_each_chunk;
use super::slot_finder::{Keys, SlotFinder};
use super::{Full, Visitor};
use crate::blocks::Block;

pub struct GroupCounter {
    question: Arc<Question>,
    keys: Keys,
    samples: Vec<u64>,
    room_bytes: usize,
}

impl GroupCounter {
    pub fn new(question: &Arc<Question>, room_bytes: usize) -> Self {
        let keys = Keys::up_to(usize::MAX);
        Self { question: question.clone(), keys, samples: Vec::new(), room_bytes }
    }
}

impl Visitor for GroupCounter {
    fn visit(&mut self, block: &Block) -> Result<(), Full> {
        let mut finder = SlotFinder::new(block, &self.question, &Split::None);
        for_each_chunk(block, &self.question.selection, |rows| {
            let runs = finder.runs(rows, &mut self.keys)?;
            self.samples.resize(self.keys.known.len(), 0);
            runs.iter().for_each(|run| self.samples[run.slot - 1] += run.rows.len() as u64);
            if self.keys.bytes > self.room_bytes { Err(Full) } else { Ok(()) }
        })
    }
}

/// The samples of each group, by every thread.
pub fn merge(counts: Vec<GroupCounter>) -> HashMap<Key, u64> {
    let mut merged = HashMap::<Key, u64>::default();
    for counter in counts {
        for (key, samples) in counter.keys.known.into_iter().zip(counter.samples) {
            *merged.entry(key).or_default() += samples;
        }
    }
    merged
}
