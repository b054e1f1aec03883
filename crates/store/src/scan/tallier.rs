//! The main pass: adds each selected row to the tally of its slot.

use std::sync::Arc;

use ttft_question::{Question, Sum, Tally};
use ttft_sample::Number;

use super::classifier::{Classifier, Metric};
use super::rows::{Rows, for_each_chunk};
use super::slot_finder::{Keys, Run, SlotFinder};
use super::{Full, Visitor, kernels};
use crate::blocks::{Block, CHUNK, Chunk, Column, Source};
use crate::classes::{CLASSES, count_classes};
use crate::slots::{Slots, empty_tally, values_to_keep};

/// Up to this many runs in a chunk are quicker to add up one by one.
const FEW_RUNS: usize = 12;

pub struct Tallier {
    question: Arc<Question>,
    keys: Keys,
    samples: u64,
    /// These two have an entry for each slot.
    tallies: Vec<Tally>,
    classes: Vec<[u32; CLASSES]>,
}

impl Tallier {
    pub fn new(question: &Arc<Question>, keys: Keys) -> Self {
        let (tallies, classes) = (Vec::new(), Vec::new());
        let mut tallier = Self { question: question.clone(), keys, samples: 0, tallies, classes };
        tallier.make_slots();
        tallier
    }

    fn make_slots(&mut self) {
        let slots = (self.keys.known.len() + 1) * self.question.split.parts();
        if slots > self.tallies.len() {
            self.tallies.resize(slots, empty_tally(&self.question));
            self.classes.resize(slots, [0; CLASSES]);
        }
    }

    fn add_turns(
        &mut self,
        runs: &[Run],
        classes: &[u32],
        codes: &[u32],
        number: impl Fn(u32) -> f64,
    ) {
        let keep = values_to_keep(self.samples);
        for Run { slot, rows } in runs {
            let counts = &mut self.classes[*slot];
            // In one loop, the wait for each count's last update is spent on the value.
            let values = classes[rows.clone()].iter().zip(&codes[rows.clone()]).filter_map(
                |(&class, &code)| {
                    counts[class as usize] += 1;
                    (code > 0).then(|| number(code))
                },
            );
            self.tallies[*slot].values.extend(values, keep);
        }
    }

    /// Adds the numbers of the rows in `mask` to the sum at index `at` of each tally.
    fn add_numbers(
        &mut self,
        at: usize,
        (runs, rows): (&[Run], &Rows),
        column: &Column,
        mask: &Chunk,
        codes: &mut Chunk,
    ) {
        let mut add = |run: &Run, total: f64, measured: u64| {
            let sum = &mut self.tallies[run.slot].sums[at];
            *sum = Sum { total: sum.total + total, measured: sum.measured + measured };
        };
        match (column.scale(), rows.constant(column)) {
            (_, Some(0)) => {}
            (_, Some(code)) => runs.iter().for_each(|run| {
                let measured = kernels::count(&mask[rows.span(&run.rows)]);
                add(run, column.number(code) * measured as f64, measured);
            }),
            (Some(scale), None) if runs.len() <= FEW_RUNS => {
                let least = rows.read_chunk_above(column, codes);
                for run in runs {
                    let span = rows.span(&run.rows);
                    let (total, measured) = kernels::sum(&codes[span.clone()], least, &mask[span]);
                    add(run, total as f64 / scale, measured);
                }
            }
            // Running totals spare each short run a loop of its own. Their high bits hold the count.
            (Some(scale), None) => {
                const ONE_TURN: u64 = 1 << 48;
                rows.read_chunk(column, codes);
                let (mut so_far, mut total) = ([0; CHUNK + 1], 0);
                for ((so_far, code), mask) in
                    so_far[1..].iter_mut().zip(codes.iter()).zip(mask.iter())
                {
                    let code = *code & mask;
                    total += u64::from(code) + u64::from(code > 0) * (ONE_TURN - 1);
                    *so_far = total;
                }
                for run in runs {
                    let span = rows.span(&run.rows);
                    let both = so_far[span.end] - so_far[span.start];
                    add(run, (both % ONE_TURN) as i64 as f64 / scale, both / ONE_TURN);
                }
            }
            (None, None) => {
                rows.read_chunk(column, codes);
                for run in runs {
                    let measured = rows.span(&run.rows).map(|row| codes[row] & mask[row]);
                    measured
                        .filter(|&code| code > 0)
                        .for_each(|code| add(run, column.number(code), 1));
                }
            }
        }
    }

    fn add_sample_rates(&mut self, runs: &[Run], rows: &Rows, rates: &Column) {
        let mut add = |run: &Run, code: u32, turns: usize| {
            let rate = if code == 0 { 1.0 } else { rates.number(code) };
            self.tallies[run.slot].estimated_turns += turns as f64 / rate;
            self.tallies[run.slot].note_sample_rates(rate, rate);
        };
        if let Some(code) = rows.constant(rates) {
            return runs.iter().for_each(|run| add(run, code, run.rows.len()));
        }
        let mut buffer = Chunk::of(0);
        let codes = rows.read(rates, &mut buffer);
        for run in runs {
            let alike = codes[run.rows.clone()].chunk_by(|a, b| a == b);
            alike.for_each(|alike| add(run, alike[0], alike.len()));
        }
    }
}

impl Visitor for Tallier {
    fn visit(&mut self, block: &Block) -> Result<(), Full> {
        let question = self.question.clone();
        let number = |number| block.column(&Source::Number(number));
        let mut finder = SlotFinder::new(block, &question, &question.split);
        let metric = Metric::new(block, &question);
        let mut classifier = Classifier::new(block, &question, &metric);
        let summed = Vec::from_iter(question.sums.iter().map(|sum| number(*sum)));
        let rates = number(Number::SampleRate);

        let [mut metric_buffer, mut measured, mut buffer] = [Chunk::of(0); 3];
        for_each_chunk(block, &question.selection, |rows| {
            let runs = finder.runs(rows, &mut self.keys)?;
            self.make_slots();
            self.samples += rows.count() as u64;
            let values = metric.read(rows, &mut metric_buffer);
            classifier.classify(rows, values, &mut buffer);
            match metric.column.scale() {
                Some(scale) => {
                    self.add_turns(runs, &*buffer, values, |code| f64::from(code - 1) / scale)
                }
                None => self.add_turns(runs, &*buffer, values, |code| metric.column.number(code)),
            }
            self.add_sample_rates(runs, rows, rates);
            rows.mask_present(values, &mut measured);
            for (at, &column) in summed.iter().enumerate() {
                self.add_numbers(at, (runs, rows), column, &measured, &mut buffer);
            }
            Ok(())
        })
    }
}

pub fn merge(talliers: Vec<Tallier>) -> Slots {
    let question = talliers[0].question.clone();
    let keep = values_to_keep(talliers.iter().map(|tallier| tallier.samples).sum());
    let (parts, mut merged) = (question.split.parts(), Slots::new(question.clone(), keep));
    for tallier in talliers {
        let mut tallies = tallier.tallies.into_iter().zip(tallier.classes);
        for key in [None].into_iter().chain(tallier.keys.known.into_iter().map(Some)) {
            let first = merged.group_number(key) * parts;
            for (slot, (mut tally, classes)) in (first..first + parts).zip(tallies.by_ref()) {
                count_classes(&mut tally, question.metric, (0..).zip(classes.map(u64::from)));
                merged.add(slot, &tally);
            }
        }
    }
    merged
}
