//! The last pass: counts each distinct value in the buckets that hold the percentiles asked for.

use std::sync::Arc;

use foldhash::HashMap;
use ttft_question::{Question, Summary};
use ttft_stats::Bucket;

use super::classifier::Metric;
use super::rows::for_each_chunk;
use super::slot_finder::{Keys, SlotFinder};
use super::{Full, Scan, Visitor};
use crate::blocks::{Block, Chunk};
use crate::{Error, slots};

/// An entry of the map, with the room that the map keeps free.
const VALUE_BYTES: usize = 48;

struct ExactCounter {
    question: Arc<Question>,
    keys: Keys,
    /// For each slot, in order.
    wanted: Arc<Vec<Vec<Bucket>>>,
    /// By slot and the value's bits.
    counts: HashMap<(usize, u64), u64>,
    room: usize,
}

pub async fn make_exact(scan: &mut Scan<'_>, summary: &mut Summary) -> Result<(), Error> {
    let question = scan.question.clone();
    let keys = Keys::only(&Vec::from_iter(summary.groups.iter().map(|group| group.key.clone())));
    let wanted = Arc::new(slots::start_refining(summary, &question));
    let room = scan.bytes / scan.threads / VALUE_BYTES;
    let counters = scan.pass(|| ExactCounter {
        question: question.clone(),
        keys: keys.clone(),
        wanted: wanted.clone(),
        counts: HashMap::default(),
        room,
    });
    let counters = counters.await?.ok_or(Error::TooLarge("it has too many values to be exact"))?;
    for ((slot, bits), count) in counters.into_iter().flat_map(|counter| counter.counts) {
        slots::refine(summary, slot, f64::from_bits(bits), count);
    }
    Ok(())
}

impl Visitor for ExactCounter {
    fn visit(&mut self, block: &Block) -> Result<(), Full> {
        let mut finder = SlotFinder::new(block, &self.question, &self.question.split);
        let (metric, mut buffer) = (Metric::new(block, &self.question), Chunk::of(0));
        for_each_chunk(block, &self.question.selection, |rows| {
            let codes = metric.read(rows, &mut buffer);
            for run in finder.runs(rows, &mut self.keys)? {
                let measured = codes[run.rows.clone()].iter().filter(|&&code| code > 0);
                for value in measured.map(|&code| metric.column.number(code)) {
                    if self.wanted[run.slot].binary_search(&Bucket::of(value)).is_ok() {
                        *self.counts.entry((run.slot, value.to_bits())).or_default() += 1;
                    }
                }
            }
            if self.counts.len() > self.room { Err(Full) } else { Ok(()) }
        })
    }
}
