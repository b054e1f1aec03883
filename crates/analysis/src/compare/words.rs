//! A comparison's verdict in plain sentences.

use ttft_api::{Comparison, Difference};
use ttft_sample::{Number, Unit};
use ttft_stats::{Change, Verdict};

use crate::words::list;

pub fn summary(comparison: &Comparison, metric: Number) -> String {
    let slices = [("B", &comparison.b), ("A", &comparison.a)].into_iter();
    let mut caveats =
        slices.filter_map(|(name, slice)| Some((name, &slice.unattributed.as_ref()?.summary)));
    match (verdict(comparison, metric), caveats.next(), caveats.next()) {
        (verdict, Some((_, b)), Some((_, a))) if a == b => format!("{verdict} {b}"),
        (verdict, b, a) => {
            let caveats =
                a.into_iter().chain(b).map(|(name, caveat)| format!(" For {name}: {caveat}"));
            verdict + &String::from_iter(caveats)
        }
    }
}

fn verdict(comparison: &Comparison, metric: Number) -> String {
    let Comparison { a, b, hold, .. } = comparison;
    if comparison.too_few {
        return match a.samples + b.samples == 0 && a.left_out.min(b.left_out) > 0 {
            true => format!("Cannot tell: the slices have no {} in common.", hold.join(" and ")),
            false => format!(
                "Too few samples to tell: {} measured in A and {} in B.",
                a.measured, b.measured
            ),
        };
    }
    let at = |change| {
        let changed = comparison.percentiles.iter().filter(|(_, one)| one.change == change);
        list(changed.filter_map(|(name, one)| {
            Some(format!("{} at {name}", amount(metric, one.difference?)))
        }))
    };
    let speed = match (comparison.verdict, at(Change::Worse), at(Change::Better)) {
        (_, Some(worse), Some(better)) => {
            format!("B is slower by {worse}, though faster by {better}.")
        }
        (_, Some(worse), None) => format!("B is slower by {worse}."),
        (Verdict::Faster, None, Some(better)) => format!("B is faster by {better}."),
        (_, None, Some(better)) => format!(
            "Cannot tell: B looks faster by {better}, but turns that fail are missing from percentiles."
        ),
        _ if b.measured == 0 => "No turn of B was measured.".into(),
        _ if a.measured == 0 => "No turn of A was measured.".into(),
        (_, None, None) => {
            let moves = [(Change::Higher, "higher"), (Change::Lower, "lower")];
            let moves = moves
                .into_iter()
                .filter_map(|(change, word)| Some(format!("{word} by {}", at(change)?)));
            match Vec::from_iter(moves).join(", and ") {
                none if none.is_empty() => {
                    "Cannot tell: no percentile differs by more than chance could make it.".into()
                }
                moves => format!("B is {moves}. For {metric}, that is neither better nor worse."),
            }
        }
    };
    let cause = comparison.explained_by.as_ref().and_then(|phase| {
        let means = comparison.phases.get(phase).or(comparison.parts.get(phase))?;
        let moved = amount(metric, means.difference.or(means.b).or(means.a)?);
        let phase = phase.trim_end_matches("_ms");
        Some(format!("The {phase} phase explains most, by {moved} on average."))
    });
    let rates = |change| {
        let changed = comparison.rates.named().into_iter().filter(|(_, one)| one.change == change);
        list(changed.filter_map(|(name, one)| describe_rate(name, one)))
    };
    let worse = rates(Change::Worse).map(|rates| format!("B has regressed in {rates}."));
    let better = rates(Change::Better).map(|rates| format!("B has improved in {rates}."));
    Vec::from_iter([Some(speed), cause, worse, better].into_iter().flatten()).join(" ")
}

fn amount(metric: Number, difference: f64) -> String {
    let unit = match metric.unit() {
        Unit::Milliseconds => " ms",
        Unit::PerSecond => " tokens a second",
        Unit::Count | Unit::Probability => "",
    };
    let decimals = usize::from(difference.abs() < 10.0);
    format!("{:.decimals$}{unit}", difference.abs())
}

fn describe_rate(name: &str, rate: &Difference) -> Option<String> {
    Some(format!("{name} ({:.2}% to {:.2}%)", 100.0 * rate.a?, 100.0 * rate.b?))
}
