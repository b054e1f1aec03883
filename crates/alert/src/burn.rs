//! How fast the error budget goes. At a rate of 1, just as many turns miss as the target allows.

use jiff::SignedDuration;
use ttft_api::{Reading, Standing};
use ttft_sample::Invalid;
use ttft_stats::{Estimate, range};

use crate::inequality::{read_times, split};
use crate::measure::turns;
use crate::{Measure, Rule, Turns};

/// The short window is this much of the long one, as Google's SRE workbook advises.
pub const SHORT_WINDOWS: i32 = 12;
pub(crate) const SHORTEST_WINDOW: SignedDuration = SignedDuration::from_mins(SHORT_WINDOWS as i64);
pub(crate) const USUAL_WINDOW: SignedDuration = SignedDuration::from_hours(1);

/// The limit of `burn rate > 6x`. `None` if it is another kind of condition.
pub(crate) fn read(typed: &str) -> Option<Result<f64, Invalid>> {
    typed.to_lowercase().contains("burn").then(|| {
        let (subject, sign, limit) = split(typed, "burn rate > 6x")?;
        let is_known = (subject.split([' ', '_', '-']))
            .all(|word| ["burn", "rate", "burnrate", "error", "budget", "goodput"].contains(&word));
        (read_times(&limit).filter(|times| is_known && sign.is_upwards() && *times >= 1.0))
            .ok_or_else(|| {
                Invalid("a burn rate needs a form like burn rate > 6x, from 1x up".into())
            })
    })
}

impl Rule {
    /// The long window proves it, and the short one says that it is still going on.
    pub(crate) fn judge_burn(&self, limit: f64, long: &Turns, short: &Turns) -> Reading {
        let (window, count) = (self.window_name(), long.judged);
        if count < self.min_count {
            return self.too_few("burn rate", count);
        }
        let (Estimate { value, low, high }, lately) = (self.burn_rate(long), self.burn_rate(short));
        let is_past = |rate: Option<f64>| rate > Some(limit);
        // A few good turns do not show that it is over, or a small site's alert would flap.
        let is_over = lately.high.is_some() && !is_past(lately.high);
        let standing = match (is_past(low) && is_past(lately.value), is_past(value) && !is_over) {
            (true, _) => Standing::Breached,
            (_, true) => Standing::Borderline,
            _ => Standing::Within,
        };
        let show = |rate: Option<f64>| rate.map_or("no turn".into(), |rate| format!("{rate:.1}x"));
        let summary = format!(
            "burn rate in the last {window}: {} in {} (95% interval {}), and {} in the last {:#}. \
             The limit is {limit}x, for a target of {}.",
            show(value),
            turns(count),
            range(&show(low), &show(high)),
            show(lately.value),
            self.window / SHORT_WINDOWS,
            Measure::Goodput.show(self.terms.goodput_target, 4),
        );
        Reading { standing, summary, count, value, low, high, limit: Some(limit), usual: None }
    }

    fn burn_rate(&self, turns: &Turns) -> Estimate {
        let (Estimate { value, low, high }, _) = Measure::Goodput.of(turns);
        let rate = |good: f64| ((1.0 - good) / self.terms.budget() * 1e6).round() / 1e6;
        Estimate { value: value.map(rate), low: high.map(rate), high: low.map(rate) }
    }
}
