//! The drawn turns as columns, in order of time. A turn is known by its row.

use std::ops::Range;

use ttft_question::Drawn;
use ttft_sample::{Dimension, Ending, MoreIs, Number, Sample};

use crate::facet::{Facet, Term, Value};
use crate::fields::Fields;
use crate::visits::Visits;
use crate::{DAY_MS, Looking};

/// With fewer earlier turns than this, the start of the period has to say what is usual too.
const ENOUGH_EARLIER_TURNS: usize = 500;
/// With this many, the day before the period teaches nothing, since a change may have begun in it.
const DAYS_TO_SPARE_ONE: f64 = 4.0;

pub struct Turns {
    pub metric: Number,
    pub times: Vec<i64>,
    /// How many samples each stands for, where not all were drawn.
    pub stands_for: Vec<f32>,
    /// The metric, turned so that more is worse. NaN if it was not measured.
    pub waits: Vec<f32>,
    /// `Some` for a turn that failed or was given up.
    pub failures: Vec<Option<Ending>>,
    pub folds: Vec<u8>,
    pub facets: Vec<Facet>,
    pub local_hours: Option<Facet>,
    /// Two to a doubling of the prompt, and 0 if its size is not known.
    pub prompt_steps: Vec<u16>,
    /// Those that any turn has, with 0 for a measured turn without. `wait_ms` is less its parts.
    pub phases: Vec<(Number, Vec<f32>)>,
    pub visits: Visits,
    /// The period's first row.
    pub first: usize,
    /// The rows that say what is usual. Those before them count for nothing.
    pub teaching: Range<usize>,
    /// A change that began before this has become the usual, so the search stops at it.
    pub too_early: i64,
}

impl Turns {
    pub fn new(fields: Fields, mut drawn: Drawn, stands_for: Vec<f32>, looking: &Looking) -> Self {
        let metric = fields.numbers[0];
        let first = drawn.times.partition_point(|&time| time < looking.period.start);
        let texts = fields.dimensions.into_iter().zip(std::mem::take(&mut drawn.dimensions));
        let facets = texts.enumerate().filter_map(|(at, it)| Facet::new(it.0, it.1, first, at));
        let mut facets = Vec::from_iter(facets);
        let local_hours = facets.pop_if(|facet| facet.dimension == Dimension::Hour);

        let mut numbers = fields.numbers.into_iter().zip(std::mem::take(&mut drawn.numbers));
        let mut next = || numbers.next().map(|(_, values)| values).unwrap_or_default();
        let (waits, turn_numbers, prompts) = (next(), next(), Sample::PROMPT.map(|_| next()));
        let phases = numbers.filter(|(_, values)| values.iter().any(|value| *value > 0.0));
        let mut phases = Vec::from_iter(phases.map(|(phase, times)| {
            let of_measured =
                |(time, wait): (f32, &f32)| if wait.is_nan() { *wait } else { time.max(0.0) };
            (phase, times.into_iter().zip(&waits).map(of_measured).collect())
        }));

        take_parts_from_the_wait(&mut phases);

        let failures = waits.iter().zip(&drawn.endings).map(|(wait, &ending)| {
            (ending.is_failure() || wait.is_nan() && ending.left_before(metric)).then_some(ending)
        });
        let mut turns = Self {
            metric,
            visits: Visits::of(&drawn, &facets, &turn_numbers),
            failures: failures.collect(),
            waits: waits
                .iter()
                .zip(&drawn.endings)
                .map(|(&it, &end)| as_wait(metric, it, end))
                .collect(),
            prompt_steps: (0..waits.len()).map(|row| prompt_step(&prompts, row)).collect(),
            phases,
            times: drawn.times,
            folds: drawn.folds,
            stands_for,
            facets,
            local_hours,
            first,
            teaching: 0..first,
            too_early: looking.period.start
                - DAY_MS.max((looking.period.end - looking.period.start) / 2),
        };
        if !looking.is_given && (first < ENOUGH_EARLIER_TURNS || turns.days_taught() < 1.0) {
            turns.teaching.end = first.max(turns.len() / 3);
        } else if turns.days_taught() >= DAYS_TO_SPARE_ONE {
            turns.teaching.end =
                turns.times.partition_point(|&it| it < looking.period.start - DAY_MS);
        }
        turns
    }

    pub fn len(&self) -> usize {
        self.times.len()
    }

    pub fn days_taught(&self) -> f64 {
        let times = &self.times[self.teaching.clone()];
        times.last().map_or(0.0, |last| (last - times[0]) as f64 / DAY_MS as f64)
    }

    pub fn facet(&self, dimension: impl Into<Dimension>) -> Option<&Facet> {
        let dimension = dimension.into();
        self.facets.iter().find(|facet| facet.dimension == dimension)
    }

    /// How many samples there were in some milliseconds.
    pub fn samples_in(&self, period: Range<i64>) -> f32 {
        let [start, end] =
            [period.start, period.end].map(|it| self.times.partition_point(|time| *time < it));
        self.stands_for[start..end].iter().sum()
    }

    pub fn value(&self, term: Term) -> &Value {
        &self.facets[term.facet].values[usize::from(term.code)]
    }

    /// For turns of this likeness within a visit, and 0 for those before the teaching ones.
    pub fn weights(&self, likeness: f32) -> Vec<f32> {
        let mut weights = self.visits.weights(likeness);
        weights[..self.teaching.start].fill(0.0);
        weights
    }
}

fn take_parts_from_the_wait(phases: &mut [(Number, Vec<f32>)]) {
    let (wait, others): (Vec<_>, Vec<_>) = phases.iter_mut().partition(|it| it.0 == Number::WaitMs);
    for (_, waits) in wait {
        for (_, part) in others.iter().filter(|it| Number::WAIT_PARTS.contains(&it.0)) {
            waits
                .iter_mut()
                .zip(part)
                .for_each(|(wait, part)| *wait = (*wait - part).clamp(0.0, f32::MAX));
        }
    }
}

fn as_wait(metric: Number, value: f32, ending: Ending) -> f32 {
    match metric.more_is() {
        _ if metric.needs_a_whole_reply() && ending != Ending::Ok => f32::NAN,
        // The milliseconds that a hundred tokens take.
        MoreIs::Better if !value.is_nan() => 100_000.0 / value.max(0.01),
        _ => value,
    }
}

fn prompt_step(prompts: &[Vec<f32>; Sample::PROMPT.len()], row: usize) -> u16 {
    let known = |column: &Vec<f32>| Some(f64::from(column[row])).filter(|it| !it.is_nan());
    let tokens = Sample::prompt_tokens_from(prompts.each_ref().map(known));
    tokens.map_or(0, |tokens| 1 + (2.0 * (tokens / 64.0).log2()).clamp(0.0, 24.0) as u16)
}

/// Of the values that are not NaN.
pub fn mean(values: impl Iterator<Item = f32>) -> f64 {
    let present = values.filter(|value| !value.is_nan()).map(f64::from);
    let (count, sum) = present.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    sum / count
}

pub fn mean_of(rows: &[u32], values: &[f32]) -> f64 {
    mean(rows.iter().map(|&row| values[row as usize]))
}
