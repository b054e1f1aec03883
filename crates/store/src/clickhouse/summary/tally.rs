//! The query that makes a shard's tallies, one row for each place, and the reading of those rows.

use std::collections::BTreeSet;
use std::sync::Arc;

use ttft_sample::Number;
use ttft_stats::{Bucket, Distribution};

use super::place::place;
use crate::clickhouse::schema::Tables;
use crate::clickhouse::sql::{all, any, list, look_up, passes, selected, value};
use crate::places::Places;
use crate::units::scale;
use crate::{BAND_LIMITS_MS, Key, MOST_TALLIES, Objective, Question, Sum, Summed, Tally};

const FAILED: &str = "outcome IN ('error', 'abandoned')";
const UNANSWERED: &str = "outcome = 'abandoned' OR outcome = 'stopped' \
    AND first_token_kind != 'answer' AND answer_ms < 0 AND first_answer_ms < 0";
const RATE: &str = "if(sample_rate < 0, 1, sample_rate)";

/// How finely values are counted.
#[derive(Clone, Default)]
pub struct Fineness {
    /// How many values of a tally may stay as they are.
    pub keep: usize,
    /// The places that have more.
    pub rounded: BTreeSet<usize>,
    /// By place. The values in these are not rounded.
    pub opened: BTreeSet<(usize, Bucket)>,
    /// In seconds. Leaving later samples out keeps the percentiles still.
    pub written_by: Option<u32>,
}

/// The place, [`counted`], the totals of the sums, the estimated turns, the lowest and the highest
/// sample rate, and the bits of each value with its count.
type Row = (usize, Vec<u64>, Vec<f64>, f64, f64, f64, Vec<u64>, Vec<u64>);

/// Negative where it does not count.
pub fn metric(question: &Question) -> String {
    match question.measures_only_ok_turns() {
        true => format!("if(outcome = 'ok', {}, -1)", value(question.metric)),
        false => value(question.metric),
    }
}

pub fn query(tables: &Tables, question: &Question, keys: &[Key], fineness: &Fineness) -> String {
    let (counted, summed) = (counted(question), question.sums.iter().map(|sum| is_summed(*sum)));
    let counts = counted.iter().enumerate().map(|(at, is)| format!("countIf({is}) AS count_{at}"));
    let totals = question.sums.iter().zip(summed).enumerate();
    let totals =
        totals.map(|(at, (sum, is))| format!("sumIf({}, {is}) AS total_{at}", sum.number()));
    let figures = list(counts.chain(totals));
    let counts = list((0..counted.len()).map(|at| format!("sum(count_{at})")));
    let totals = list((0..question.sums.len()).map(|at| format!("toFloat64(sum(total_{at}))")));
    let written = fineness.written_by.map(|second| format!("toUInt32(written_at) <= {second}"));
    format!(
        "SELECT place, [{counts}], [{totals}], sum(estimated), min(lowest_rate), max(highest_rate),
             groupArray(counted_bits), groupArray(turns)
         FROM (
             WITH {metric} AS metric, reinterpretAsUInt64(reinterpretAsFixedString(metric)) AS bits
             SELECT {place} AS place, {counted_bits} AS counted_bits, count() AS turns, {figures},
                 sum(1 / {RATE}) AS estimated, min({RATE}) AS lowest_rate, max({RATE}) AS highest_rate
             FROM {samples} WHERE {selected} GROUP BY place, counted_bits
         ) GROUP BY place",
        metric = metric(question),
        place = place(question, keys),
        counted_bits = counted_bits(fineness),
        samples = tables.samples,
        selected = all([selected(&question.selection)].into_iter().chain(written)),
    )
}

/// A rounded value is counted as the lowest of its bucket.
fn counted_bits(fineness: &Fineness) -> String {
    let (shift, smallest) = (Bucket::SHIFT, Bucket::SMALLEST_VALUE);
    let is_rounded = look_up("place", fineness.rounded.iter().map(|place| (place, 1)), 0);
    let places = (MOST_TALLIES * 2) as u64;
    let opened = fineness
        .opened
        .iter()
        .map(|&(place, bucket)| (u64::from(bucket.number()) * places + place as u64, 1));
    let is_opened =
        look_up(&format!("toInt64(bitShiftRight(bits, {shift})) * {places} + place"), opened, 0);
    let lowest = format!("bitAnd(bits, {})", u64::MAX << shift);
    format!("if(metric >= {smallest} AND {is_rounded} = 1 AND {is_opened} = 0, {lowest}, bits)")
}

/// The conditions that are counted, in the order that [`Tallies::add`] reads them.
fn counted(question: &Question) -> Vec<String> {
    let objectives = || question.objectives.iter();
    let missed = any([FAILED.into()].into_iter().chain(objectives().map(is_past)));
    let unknown = any(objectives().map(|it| applies_and(it, format!("{} < 0", it.metric))));
    let fates = [
        "outcome = 'error'",
        "outcome = 'abandoned'",
        "outcome = 'stopped'",
        UNANSWERED,
        "hidden = 1",
    ];
    (fates.into_iter().map(String::from))
        .chain([format!("NOT {missed} AND NOT {unknown}"), missed])
        .chain([format!("metric < 0 AND {FAILED}")])
        .chain(BAND_LIMITS_MS.map(|limit| format!("metric > {limit}")))
        .chain(question.sums.iter().map(|sum| is_summed(*sum)))
        .collect()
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

fn is_summed(sum: Summed) -> String {
    match sum {
        Summed::All(number) => format!("{number} >= 0"),
        Summed::Measured(number) => format!("{number} >= 0 AND metric >= 0"),
    }
}

/// The tallies of all shards so far.
pub struct Tallies {
    places: Places,
    summed: Vec<Number>,
    fineness: Fineness,
    opened_values: Vec<(usize, f64, u64)>,
}

impl Tallies {
    pub fn new(question: &Question, keys: &[Key], fineness: &Fineness) -> Self {
        let mut places = Places::new(Arc::new(question.clone()), fineness.keep);
        for key in keys {
            places.group_number(Some(key.clone()));
        }
        Self {
            places,
            summed: question.sums.iter().map(|sum| sum.number()).collect(),
            fineness: fineness.clone(),
            opened_values: Vec::new(),
        }
    }

    pub fn add(&mut self, row: Row) {
        let (place, counts, totals, estimated_turns, lowest_rate, highest_rate, bits, turns) = row;
        let samples = turns.iter().sum();
        let values = bits.into_iter().map(f64::from_bits).zip(turns).filter(|(it, _)| *it >= 0.0);
        let is_opened = |value| self.fineness.opened.contains(&(place, Bucket::of(value)));
        let opened = values.clone().filter(|(value, _)| is_opened(*value));
        self.opened_values.extend(opened.map(|(value, count)| (place, value, count)));
        let keep = if self.fineness.rounded.contains(&place) { 0 } else { self.fineness.keep };
        let values = Distribution::from_counts(values, keep);

        let mut counts = counts.into_iter();
        let mut next = || counts.next().expect("there is a count for each condition");
        let [errors, abandoned, stopped, unanswered, hidden, good, missed, failed_unmeasured] =
            std::array::from_fn(|_| next());
        let mut bands = [0; BAND_LIMITS_MS.len() + 1];
        bands[0] = values.count();
        for band in 1..bands.len() {
            bands[band] = next();
            bands[band - 1] -= bands[band];
        }
        bands[BAND_LIMITS_MS.len()] += failed_unmeasured;
        let sums = self.summed.iter().zip(totals).map(|(number, total)| Sum {
            total: total / scale(*number).unwrap_or(1.0),
            measured: next(),
        });
        let tally = Tally {
            samples,
            errors,
            abandoned,
            stopped,
            unanswered,
            hidden,
            good,
            missed,
            bands,
            values,
            sums: sums.collect(),
            estimated_turns,
            sample_rates: Some((lowest_rate, highest_rate)),
        };
        self.places.add(place, &tally);
    }

    pub fn finish(self) -> (Places, Vec<(usize, f64, u64)>) {
        (self.places, self.opened_values)
    }
}
