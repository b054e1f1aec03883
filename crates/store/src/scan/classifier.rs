//! Gives each row its class, so that one count for each class gives all of a tally's counts.

use std::ops::Range;

use ttft_question::Question;
use ttft_sample::{Attainment, BAND_LIMITS_MS};

use super::code_filter::CodeFilter;
use super::kernels;
use super::rows::Rows;
use crate::blocks::{Block, Chunk, Column, Source};
use crate::classes::{BAND_STEP, ENDING_STEP, EndingCode};

/// The values of a question's metric in one block.
pub struct Metric<'a> {
    pub column: &'a Column,
    /// Present if only `ok` turns count.
    endings: Option<&'a Column>,
}

impl<'a> Metric<'a> {
    pub fn new(block: &'a Block, question: &Question) -> Self {
        let endings = question.measures_only_ok_turns().then(|| block.column(&Source::Ending));
        Self { column: block.column(&Source::Number(question.metric)), endings }
    }

    /// A code for each row, 0 if it is not measured.
    pub fn read<'b>(&self, rows: &Rows, buffer: &'b mut Chunk) -> &'b [u32] {
        let codes = rows.read(self.column, buffer);
        if let Some(endings) = self.endings {
            for (code, ending) in codes.iter_mut().zip(rows.read(endings, &mut Chunk::of(0))) {
                *code = if EndingCode(*ending).is_ok() { *code } else { 0 };
            }
        }
        codes
    }
}

/// For one block. Every limit is a code, so that no value has to be worked out.
pub struct Classifier<'a> {
    endings: &'a Column,
    /// The last code of each band but the last.
    band_limits: [u32; BAND_LIMITS_MS.len() + 1],
    goals: Vec<Goal<'a>>,
    buffer: Chunk,
}

struct Goal<'a> {
    /// `None` if it is the metric, which has been read already.
    column: Option<&'a Column>,
    good_codes: Range<u32>,
    if_absent: Attainment,
    applies_if: Vec<CodeFilter<'a>>,
}

impl<'a> Classifier<'a> {
    pub fn new(block: &'a Block, question: &Question, metric: &Metric) -> Self {
        let goals = question.objectives.iter().map(|objective| {
            let column = block.column(&Source::Number(objective.metric));
            let (least, most) = (objective.at_least, objective.at_most);
            let too_small = column.last_code(|value| least.is_some_and(|least| value < least));
            let small_enough = column.last_code(|value| most.is_none_or(|most| value <= most));
            let is_metric = objective.metric == question.metric && metric.endings.is_none();
            Goal {
                column: (!is_metric).then_some(column),
                good_codes: too_small + 1..small_enough + 1,
                if_absent: Attainment::lacking(objective.metric),
                applies_if: objective
                    .filters
                    .iter()
                    .filter_map(|filter| CodeFilter::new(block, filter))
                    .collect(),
            }
        });
        let [instant, good, sluggish, slow] =
            BAND_LIMITS_MS.map(|limit| metric.column.last_code(|value| value <= limit));
        Self {
            endings: block.column(&Source::Ending),
            band_limits: [0, instant, good, sluggish, slow],
            goals: goals.collect(),
            buffer: Chunk::of(0),
        }
    }

    /// `metric` has a code for each row.
    pub fn classify(&mut self, rows: &Rows, metric: &[u32], classes: &mut Chunk) {
        let classes = rows.read(self.endings, classes);
        kernels::add_ranks(classes, ENDING_STEP, metric, self.band_limits, BAND_STEP);
        for goal in &self.goals {
            let flags = match goal.column {
                Some(column) => rows.read(column, &mut self.buffer),
                None => {
                    let flags = &mut self.buffer[..metric.len()];
                    flags.copy_from_slice(metric);
                    flags
                }
            };
            let (if_absent, if_outside) = (goal.if_absent, Attainment::PastALimit);
            kernels::flag_outside(
                flags,
                goal.good_codes.clone(),
                if_absent as u32,
                if_outside as u32,
            );
            for test in &goal.applies_if {
                test.apply(flags, rows.read(test.column, &mut Chunk::of(0)));
            }
            kernels::raise_remainders::<BAND_STEP>(classes, flags);
        }
    }
}
