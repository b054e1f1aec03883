//! From drawn turns to an account of what got worse.

use std::ops::Range;

use ttft_question::Drawn;

use crate::cause::Cause;
use crate::failing::{failing, follows_from};
use crate::fields::Fields;
use crate::mix;
use crate::slower::slower;
use crate::turns::Turns;

/// With fewer turns than these in the period, or to say what is usual, nothing is looked for.
const FEWEST_TURNS: usize = 10;
const FEWEST_TEACHING: usize = 30;
/// With fewer than this of either, finding nothing does not mean that nothing changed.
const ENOUGH_TURNS: usize = 50;
const MOST_OLD_CHANGES: usize = 2;
/// Of the cost of a change of mix.
const TRACE: f64 = 0.05;

pub struct Looking {
    /// In milliseconds since 1970.
    pub period: Range<i64>,
    /// The whole period is what is to be explained.
    pub is_given: bool,
}

#[derive(Debug)]
pub struct Account {
    /// The costliest first.
    pub causes: Vec<Cause>,
    pub too_few: bool,
}

/// `drawn` has the period's turns, after earlier ones. Each stands for so many samples.
pub fn account(fields: Fields, drawn: Drawn, stands_for: Vec<f32>, looking: &Looking) -> Account {
    let mut turns = Turns::new(fields, drawn, stands_for, looking);
    let mut causes = causes_since_old_changes(&mut turns, looking);
    causes.sort_by(|a, b| b.cost_ms.total_cmp(&a.cost_ms));
    let measured = |rows: Range<usize>| turns.waits[rows].iter().filter(|it| !it.is_nan()).count();
    let fewest = measured(turns.first..turns.len()).min(measured(turns.teaching.clone()));
    Account { too_few: causes.is_empty() && fewest < ENOUGH_TURNS, causes }
}

/// What is usual is learnt anew from the latest change that began long before the period.
fn causes_since_old_changes(turns: &mut Turns, looking: &Looking) -> Vec<Cause> {
    let too_early = turns.too_early;
    for _ in 0..MOST_OLD_CHANGES {
        let causes = causes(turns, looking);
        let old = causes.iter().map(|cause| cause.from).filter(|from| *from < too_early);
        let Some(since) = old.max() else { return causes };
        turns.teaching = turns.times.partition_point(|&time| time < since)..turns.first;
    }
    turns.too_early = i64::MIN;
    causes(turns, looking).into_iter().filter(|cause| cause.from >= too_early).collect()
}

fn causes(turns: &Turns, looking: &Looking) -> Vec<Cause> {
    if turns.len() - turns.first < FEWEST_TURNS || turns.teaching.len() < FEWEST_TEACHING {
        return Vec::new();
    }
    let is_given = looking.is_given;
    let (slower, mut failing, mixes) = std::thread::scope(|scope| {
        let beside = scope.spawn(|| (failing(turns, is_given), mix::changes(turns, is_given)));
        let slower = slower(turns, is_given);
        let (failing, mixes) = beside.join().unwrap_or_else(|it| std::panic::resume_unwind(it));
        (slower, failing, mixes)
    });
    failing.retain(|failing| !slower.iter().any(|slow| follows_from(turns, failing, slow)));
    let mixes = Vec::from_iter(
        mixes.iter().map(|(kind, change)| (Cause::of_mix(turns, kind, change), change)),
    );
    // What is usual for rare turns is known only roughly, so a great change of mix leaves a trace in them.
    let is_a_trace = |cause: &Cause, change| {
        mixes.iter().any(|(mix, its_change)| {
            its_change.overlaps(change) && cause.cost_ms < TRACE * mix.cost_ms
        })
    };
    let sliced =
        slower.iter().chain(&failing).map(|change| (Cause::of_slice(turns, change), change));
    let sliced = Vec::from_iter(sliced.filter(|(cause, change)| !is_a_trace(cause, change)));
    sliced.into_iter().chain(mixes).map(|(cause, _)| cause).collect()
}
