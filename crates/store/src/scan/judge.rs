//! Sorts each turn into a class by its fate, its band and whether it met the objectives, so that one
//! count for each class gives all of a tally's counts.

use super::rows::{Rows, Test};
use crate::blocks::{Block, CHUNK, Chunk, Column, Fate, Source};
use crate::summary::{BAND_LIMITS_MS, Question, Tally};

/// Band 0 is for turns without the metric.
const BANDS: u32 = BAND_LIMITS_MS.len() as u32 + 2;
/// Flags, of which a turn that met every objective has neither.
const LACKS_A_METRIC: u32 = 1;
const IS_PAST_A_LIMIT: u32 = 2;
const VERDICTS: u32 = 4;
pub const CLASSES: usize = (Fate::CODES * BANDS * VERDICTS) as usize;

/// The values of a question's metric in one block.
pub struct Metric<'a> {
    pub column: &'a Column,
    /// Present if only `ok` turns count.
    fates: Option<&'a Column>,
}

impl<'a> Metric<'a> {
    pub fn new(block: &'a Block, question: &Question) -> Self {
        let fates = question.measures_only_ok_turns().then(|| block.column(&Source::Fate));
        Self { column: block.column(&Source::Number(question.metric)), fates }
    }

    /// A code for each row, 0 if it is not measured.
    pub fn read<'b>(&self, rows: &Rows, buffer: &'b mut Chunk) -> &'b [u32] {
        let codes = rows.read(self.column, buffer);
        if let Some(fates) = self.fates {
            for (code, fate) in codes.iter_mut().zip(rows.read(fates, &mut [0; CHUNK])) {
                *code = if Fate(*fate).is_ok() { *code } else { 0 };
            }
        }
        codes
    }
}

/// For one block. Every limit is a code, so that no value has to be worked out.
pub struct Judge<'a> {
    fates: &'a Column,
    band_limits: [u32; BAND_LIMITS_MS.len()],
    goals: Vec<Goal<'a>>,
    buffer: Chunk,
}

struct Goal<'a> {
    column: &'a Column,
    last_too_small: u32,
    last_small_enough: u32,
    applies_if: Vec<Test<'a>>,
}

impl<'a> Judge<'a> {
    pub fn new(block: &'a Block, question: &Question, metric: &Metric) -> Self {
        let goals = question.objectives.iter().map(|objective| {
            let column = block.column(&Source::Number(objective.metric));
            let (least, most) = (objective.at_least, objective.at_most);
            Goal {
                column,
                last_too_small: column.last_code(|value| least.is_some_and(|least| value < least)),
                last_small_enough: column.last_code(|value| most.is_none_or(|most| value <= most)),
                applies_if: objective
                    .filters
                    .iter()
                    .map(|filter| Test::new(block, filter))
                    .collect(),
            }
        });
        Self {
            fates: block.column(&Source::Fate),
            band_limits: BAND_LIMITS_MS
                .map(|limit| metric.column.last_code(|value| value <= limit)),
            goals: goals.collect(),
            buffer: [0; CHUNK],
        }
    }

    /// `metric` has a code for each row.
    pub fn classify(&mut self, rows: &Rows, metric: &[u32], classes: &mut Chunk) {
        let limits = self.band_limits;
        for (class, &code) in rows.read(self.fates, classes).iter_mut().zip(metric) {
            let past = limits.iter().map(|&limit| u32::from(code > limit)).sum::<u32>();
            *class = (*class * BANDS + u32::from(code > 0) + past) * VERDICTS;
        }
        for goal in &self.goals {
            let flags = rows.read(goal.column, &mut self.buffer);
            for code in flags.iter_mut() {
                let is_past = (*code <= goal.last_too_small) | (*code > goal.last_small_enough);
                *code =
                    if *code == 0 { LACKS_A_METRIC } else { u32::from(is_past) * IS_PAST_A_LIMIT };
            }
            for test in &goal.applies_if {
                for (flag, code) in flags.iter_mut().zip(rows.read(test.column, &mut [0; CHUNK])) {
                    *flag *= u32::from(test.passes(*code));
                }
            }
            classes.iter_mut().zip(flags).for_each(|(class, flag)| *class |= *flag);
        }
    }
}

pub fn count_classes(classes: &[u32], tally: &mut Tally) {
    for (class, &turns) in (0..).zip(classes).filter(|(_, turns)| **turns > 0) {
        let (fate, band, flags) =
            (Fate(class / VERDICTS / BANDS), class / VERDICTS % BANDS, class % VERDICTS);
        let if_so = |holds: bool| if holds { u64::from(turns) } else { 0 };
        tally.samples += if_so(true);
        tally.errors += if_so(fate.is_error());
        tally.abandoned += if_so(fate.is_abandoned());
        tally.stopped += if_so(fate.is_stopped());
        tally.unanswered += if_so(fate.is_unanswered());
        tally.hidden += if_so(fate.is_hidden());
        tally.good += if_so(!fate.is_failure() && flags == 0);
        tally.missed += if_so(fate.is_failure() || flags & IS_PAST_A_LIMIT != 0);
        match band.checked_sub(1) {
            Some(band) => tally.bands[band as usize] += if_so(true),
            None => tally.bands[BAND_LIMITS_MS.len()] += if_so(fate.is_failure()),
        }
    }
}
