//! The query that makes a shard's tallies, one row for each slot, and the reading of those rows.

use std::collections::BTreeSet;
use std::sync::Arc;

use ttft_question::{Key, MOST_TALLIES, Question, Sum, Tally};
use ttft_sample::{Attainment, BAND_LIMITS_MS, Number, Objective};
use ttft_stats::{Bucket, Distribution};

use super::slot::slot;
use crate::classes::{BAND_STEP, ENDING_STEP, EndingCode, count_classes};
use crate::clickhouse::schema::Tables;
use crate::clickhouse::sql::{all, any, list, look_up, passes, selected, value};
use crate::slots::Slots;
use crate::units::scale;

const RATE: &str = "if(sample_rate < 0, 1, sample_rate)";

/// How finely values are counted.
#[derive(Clone, Default)]
pub struct Rounding {
    /// How many values of a tally may stay as they are.
    pub keep: usize,
    /// The slots that have more.
    pub rounded: BTreeSet<usize>,
    /// By slot. The values in these are not rounded.
    pub opened: BTreeSet<(usize, Bucket)>,
    /// In seconds. Leaving later samples out keeps the percentiles still.
    pub written_by: Option<u32>,
}

/// The slot, the turns by class and by the bits of their value, the totals of the sums and how many
/// turns are in each, the estimated turns, and the lowest and the highest sample rate.
type Row = (usize, TurnsBy<u32>, TurnsBy<u64>, Vec<f64>, Vec<u64>, f64, f64, f64);
type TurnsBy<T> = (Vec<T>, Vec<u64>);

/// Negative where it does not count.
pub fn metric(question: &Question) -> String {
    match question.measures_only_ok_turns() {
        true => format!("if(outcome = 'ok', {}, -1)", value(question.metric)),
        false => value(question.metric),
    }
}

pub fn query(tables: &Tables, question: &Question, keys: &[Key], rounding: &Rounding) -> String {
    let sums = question.sums.iter().enumerate().map(|(at, number)| {
        let is = format!("{number} >= 0 AND metric >= 0");
        format!("sumIf({number}, {is}) AS total_{at}, countIf({is}) AS count_{at}, ")
    });
    let sums = String::from_iter(sums);
    let counts = list((0..question.sums.len()).map(|at| format!("sum(count_{at})")));
    let totals = list((0..question.sums.len()).map(|at| format!("toFloat64(sum(total_{at}))")));
    let written = rounding.written_by.map(|second| format!("toUInt32(written_at) <= {second}"));
    format!(
        "SELECT slot, sumMap([class], [turns]), sumMap([counted_bits], [turns]), [{totals}], [{counts}],
             sum(estimated), min(lowest_rate), max(highest_rate)
         FROM (
             WITH {metric} AS metric, reinterpretAsUInt64(reinterpretAsFixedString(metric)) AS bits
             SELECT {slot} AS slot, {class} AS class, {counted_bits} AS counted_bits, count() AS turns, {sums}
                 sum(1 / {RATE}) AS estimated, min({RATE}) AS lowest_rate, max({RATE}) AS highest_rate
             FROM {samples} WHERE {selected} GROUP BY slot, class, counted_bits
         ) GROUP BY slot",
        class = class(question),
        metric = metric(question),
        slot = slot(question, keys),
        counted_bits = counted_bits(rounding),
        samples = tables.samples,
        selected = all([selected(&question.selection)].into_iter().chain(written)),
    )
}

/// A rounded value is counted as the lowest of its bucket.
fn counted_bits(rounding: &Rounding) -> String {
    let (shift, smallest) = (Bucket::SHIFT, Bucket::SMALLEST_VALUE);
    let is_rounded = look_up("slot", rounding.rounded.iter().map(|slot| (slot, 1)), 0);
    let slots = (MOST_TALLIES * 2) as u64;
    let opened = rounding
        .opened
        .iter()
        .map(|&(slot, bucket)| (u64::from(bucket.number()) * slots + slot as u64, 1));
    let is_opened =
        look_up(&format!("toInt64(bitShiftRight(bits, {shift})) * {slots} + slot"), opened, 0);
    let lowest = format!("bitAnd(bits, {})", u64::MAX << shift);
    format!("if(metric >= {smallest} AND {is_rounded} = 1 AND {is_opened} = 0, {lowest}, bits)")
}

fn class(question: &Question) -> String {
    let ending = EndingCode::sql("(hidden = 1)", ">= 0");
    let band = String::from_iter(BAND_LIMITS_MS.map(|limit| format!(" + (metric > {limit})")));
    let attainments = question.objectives.iter().flat_map(|objective| {
        let lacks = applies_and(objective, format!("{} < 0", objective.metric));
        [
            (Attainment::PastALimit, is_past(objective)),
            (Attainment::lacking(objective.metric), lacks),
        ]
    });
    // Older servers take only two arguments.
    let attainment = attainments.fold("0".to_owned(), |so_far, (attainment, holds)| {
        format!("greatest({so_far}, {} * {holds})", attainment as u32)
    });
    format!(
        "toUInt16((1 + {ending}) * {ENDING_STEP} + ((metric >= 0){band}) * {BAND_STEP} + {attainment})"
    )
}

fn applies_and(objective: &Objective, condition: String) -> String {
    all(objective.filters.iter().map(passes).chain([condition]))
}

fn is_past(objective: &Objective) -> String {
    let value = value(objective.metric);
    let above = objective.at_most.map(|most| format!("{value} > {most:?}"));
    let below = objective.at_least.map(|least| format!("{value} < {least:?}"));
    applies_and(objective, format!("{value} >= 0 AND {}", any(above.into_iter().chain(below))))
}

/// The tallies of all shards so far.
pub struct Tallies {
    slots: Slots,
    metric: Number,
    summed: Vec<Number>,
    rounding: Rounding,
    opened_values: Vec<(usize, f64, u64)>,
}

impl Tallies {
    pub fn new(question: &Question, keys: &[Key], rounding: &Rounding) -> Self {
        let mut slots = Slots::new(Arc::new(question.clone()), rounding.keep);
        for key in keys {
            slots.group_number(Some(key.clone()));
        }
        Self {
            slots,
            metric: question.metric,
            summed: question.sums.clone(),
            rounding: rounding.clone(),
            opened_values: Vec::new(),
        }
    }

    pub fn add(&mut self, row: Row) {
        let (
            slot,
            by_class,
            (bits, turns),
            totals,
            counts,
            estimated_turns,
            lowest_rate,
            highest_rate,
        ) = row;
        let values = bits.into_iter().map(f64::from_bits).zip(turns).filter(|(it, _)| *it >= 0.0);
        let is_opened = |value| self.rounding.opened.contains(&(slot, Bucket::of(value)));
        let opened = values.clone().filter(|(value, _)| is_opened(*value));
        self.opened_values.extend(opened.map(|(value, count)| (slot, value, count)));
        let keep = if self.rounding.rounded.contains(&slot) { 0 } else { self.rounding.keep };
        let values = Distribution::from_counts(values, keep);

        let sums = self.summed.iter().zip(totals).zip(counts).map(|((number, total), measured)| {
            Sum { total: total / scale(*number).unwrap_or(1.0), measured }
        });
        let (sums, sample_rates) = (sums.collect(), Some((lowest_rate, highest_rate)));
        let mut tally = Tally { values, sums, estimated_turns, sample_rates, ..Tally::default() };
        count_classes(&mut tally, self.metric, by_class.0.into_iter().zip(by_class.1));
        self.slots.add(slot, &tally);
    }

    pub fn finish(self) -> (Slots, Vec<(usize, f64, u64)>) {
        (self.slots, self.opened_values)
    }
}
