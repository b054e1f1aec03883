//! Finds when turns got worse, for whom and in which part. Nothing here does I/O or reads a clock.
//!
//! ```text
//! turns     the drawn turns as columns, with their facets and visits
//! usual     what like turns do at that time of day, learnt from the earlier ones
//! signal    each turn against its usual: in its wait, in failing, or in being of one kind
//! search    the slice and the window in which a signal stands out most
//! judging   whether that is more than chance, rhythm and the site's own unrest, and large enough
//! peeling   one change after another, each among the turns that are left
//! slower, failing and mix do all that for one kind of cause each
//! ```
//!
//! docs/explain.md gives the method and how well it does.

mod cause;
mod durations;
mod effect;
mod facet;
mod failing;
mod fields;
mod judging;
mod law;
mod mix;
mod onset;
mod peeling;
mod scrutiny;
mod search;
mod seeds;
mod series;
mod signal;
mod slower;
mod study;
mod turns;
mod usual;
mod visits;

pub use cause::{Cause, Rollout};
pub use effect::Effect;
pub use fields::Fields;
pub use slower::explaining_part;
pub use study::{Account, Looking, account};

/// A turn that fails costs as much as the shortest wait that counts as lost.
const LOST_MS: f64 = ttft_sample::BAND_LIMITS_MS[ttft_sample::BAND_LIMITS_MS.len() - 1];
const HOUR_MS: i64 = 3_600_000;
const DAY_MS: i64 = 24 * HOUR_MS;

/// In UTC. 1970 began on a Thursday.
fn is_weekend(millisecond: i64) -> bool {
    matches!(millisecond.div_euclid(DAY_MS).rem_euclid(7), 2 | 3)
}

/// Each on a thread of its own.
fn side_by_side<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    std::thread::scope(|scope| {
        let threads = Vec::from_iter(items.into_iter().map(|item| scope.spawn(|| work(item))));
        let results = threads.into_iter().map(|thread| thread.join());
        results.map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    })
}
