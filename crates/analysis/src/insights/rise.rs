//! What a comparison says of how much worse things got.

use ttft_api::Comparison;
use ttft_sample::Number;
use ttft_stats::Change;

/// Rises smaller than these are not worth a finding, however sure.
pub const NOTABLE_RISE: f64 = 0.1;
pub const NOTABLE_TAIL_RISE: f64 = 0.25;

/// How much a percentile rose, as a share; 0 if chance could explain it.
pub fn sure_rise(comparison: &Comparison, percentile: &str) -> f64 {
    let found = &comparison.percentiles[percentile];
    found
        .difference
        .zip(found.a)
        .filter(|_| found.change != Change::CannotTell && found.difference > Some(0.0))
        .map_or(0.0, |(rise, a)| rise / a)
}

/// `None` if either slice has no measured turn.
pub fn moved(comparison: &Comparison, percentile: &str) -> Option<String> {
    let found = &comparison.percentiles[percentile];
    Some(format!("{percentile} went from {:.0} to {:.0}", found.a?, found.b?))
}

pub fn waits_moved(comparison: &Comparison) -> String {
    match ["p50", "p95", "p99"].map(|percentile| moved(comparison, percentile)) {
        [Some(p50), Some(p95), Some(p99)] => format!("{p50} ms, {p95} ms and {p99} ms"),
        _ => "there are no waits to compare".into(),
    }
}

/// The phases add up to the mean `ttft_ms`. Without them, and for other waits, the median stands in for it.
pub fn extra_waiting_ms(comparison: &Comparison) -> f64 {
    let by_phases = comparison
        .phases
        .values()
        .map(|phase| phase.b.unwrap_or_default() - phase.a.unwrap_or_default())
        .sum::<f64>();
    let each = if by_phases == 0.0 || comparison.metric != Number::TtftMs.name() {
        comparison.percentiles["p50"].difference.unwrap_or_default()
    } else {
        by_phases
    };
    each * comparison.b.measured as f64
}
