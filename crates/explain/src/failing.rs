//! Turns that fail, or are given up, more often than like turns usually are.

use ttft_sample::Ending;

use crate::LOST_MS;
use crate::effect::Effect;
use crate::judging::{Change, Size};
use crate::peeling::{Track, changes};
use crate::search::Search;
use crate::signal::Signal;
use crate::turns::Turns;

/// Failures must rise by this share of the turns, and by half.
const NOTABLE_RISE: f64 = 0.01;
const FEWEST_FAILURES: f64 = 6.0;

pub fn failing(turns: &Turns, is_given: bool) -> Vec<Change> {
    let (signal, usual) = Signal::of_failures(turns);
    let track = Track::new(Search::of_slices(turns, &signal, is_given, 0.0), &signal);
    changes(&[track], &|affected, reference| size(turns, &usual, affected, reference))
}

/// `usual` has each turn's usual chance of failing.
fn size(turns: &Turns, usual: &[f32], affected: &[u32], reference: &[u32]) -> Size {
    let count = |rows: &[u32], counts: fn(Option<Ending>) -> bool| {
        rows.iter().filter(|&&row| counts(turns.failures[row as usize])).count() as f64
    };
    let expected =
        |rows: &[u32]| rows.iter().map(|&row| f64::from(usual[row as usize])).sum::<f64>();
    let failures = count(affected, |it| it.is_some());
    let by_the_reference =
        (count(reference, |it| it.is_some()) + 0.5) / (expected(reference) + 0.5);
    let [share, usual] =
        [failures, expected(affected) * by_the_reference].map(|it| it / affected.len() as f64);
    let are_errors = 2.0 * count(affected, |it| it == Some(Ending::Error)) > failures;
    Size {
        effect: Effect::Failing { usual, share, are_errors },
        cost_ms: (share - usual) * LOST_MS,
        rise: share - usual,
        is_notable: failures >= FEWEST_FAILURES && share >= usual + NOTABLE_RISE.max(usual / 2.0),
    }
}

/// People give up on turns that have got slow. That is no second cause.
pub fn follows_from(turns: &Turns, failing: &Change, slow: &Change) -> bool {
    let failed = Vec::from_iter(
        failing.affected.iter().filter(|&&row| turns.failures[row as usize].is_some()),
    );
    let shared = failed.iter().filter(|&&&row| slow.candidate.slice.has(turns, row));
    matches!(failing.size.effect, Effect::Failing { are_errors: false, .. })
        && slow.overlaps(failing)
        && 2 * shared.count() > failed.len()
}
