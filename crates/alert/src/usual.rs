//! What is usual for a time of the week: the median of the weeks before, which one bad week does not move.

use jiff::ToSpan;
use jiff::tz::TimeZone;

use crate::inequality::Sign;
use crate::{Measure, Period, Turns};

const WEEKS: i32 = 4;

/// They end at the same time on the site's clock, and are as long, even where the clocks change.
pub(crate) fn earlier_weeks(window: &Period, zone: &TimeZone) -> Vec<Period> {
    let (end, length) =
        (window.end.to_zoned(zone.clone()), window.end.duration_since(window.start));
    let ends = (1..=WEEKS).map(|back| end.saturating_sub(back.weeks()).timestamp());
    ends.map(|end| end - length..end).collect()
}

pub(crate) struct Usual {
    pub value: f64,
    /// How much further towards the alarm the true value may lie.
    pub doubt: f64,
}

/// `None` if no week has enough turns.
pub(crate) fn measure(
    (measure, sign): (Measure, Sign),
    weeks: &[Turns],
    min_count: u64,
) -> Option<Usual> {
    let known = weeks.iter().filter_map(|week| {
        let (estimate, count) = measure.of(week);
        let bound = if sign.is_upwards() { estimate.high } else { estimate.low };
        let (value, bound) = estimate.value.zip(bound).filter(|_| count >= min_count)?;
        Some((value, (bound - value).abs()))
    });
    let (values, doubts) = known.unzip();
    Some(Usual { value: median(values)?, doubt: median(doubts)? })
}

/// Empty weeks before the first with turns are left out: the site may be younger than they are.
pub(crate) fn samples(weeks: &[Turns]) -> u64 {
    let oldest_first = weeks.iter().rev().map(|week| week.samples as f64);
    median(oldest_first.skip_while(|samples| *samples == 0.0).collect()).unwrap_or_default() as u64
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some(upper.midpoint(values[(values.len() - 1) / 2]))
}
