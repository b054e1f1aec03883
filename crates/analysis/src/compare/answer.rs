//! Two weighted slices as a comparison.

use indexmap::IndexMap;
use ttft_api::{Comparison, Difference, PhaseMeans, Rates, Slice};
use ttft_explain::explaining_part;
use ttft_question::Selection;
use ttft_sample::Number;
use ttft_stats::Verdict;

use super::mix::Mix;
use super::request::Request;
use crate::parameters::parts;
use crate::rounding::round;

type Means = IndexMap<String, PhaseMeans>;

pub fn answer(request: &Request, simulated: bool, [a, b]: [Mix; 2]) -> Comparison {
    let metric = request.metric;
    let ttft_stats::Comparison { percentiles, rates, verdict, regressed, too_few } =
        ttft_stats::compare(&a.parts(), &b.parts(), &request.percentiles, metric.more_is());
    let mut phases = IndexMap::from_iter(
        Number::PHASES.into_iter().chain(parts(metric)).enumerate().map(|(at, phase)| {
            let [a, b] = [&a, &b].map(|mix| mix.mean(at).map(|mean| round(mean, 6)));
            let difference = a.zip(b).map(|(a, b)| round(b - a, 6));
            (phase.to_string(), PhaseMeans { a, b, difference })
        }),
    );
    let parts = phases.split_off(Number::PHASES.len());
    Comparison {
        metric: metric.to_string(),
        simulated,
        exact: !(a.all.values.is_rounded() || b.all.values.is_rounded()),
        hold: request.hold.iter().map(ToString::to_string).collect(),
        a: slice(&request.a, &a),
        b: slice(&request.b, &b),
        verdict,
        regressed,
        too_few,
        summary: String::new(),
        percentiles: (request.percentiles.iter().map(ToString::to_string))
            .zip(percentiles.into_iter().map(rounded))
            .collect(),
        rates: Rates {
            errors: rounded(rates.errors),
            abandoned: rounded(rates.abandoned),
            unanswered: rounded(rates.unanswered),
            goodput: rounded(rates.goodput),
        },
        // The phases are parts of the first token's wait, and say nothing of other metrics.
        explained_by: explain(&phases, &parts, verdict).filter(|_| metric == Number::TtftMs),
        phases,
        parts,
    }
}

fn explain(phases: &Means, parts: &Means, verdict: Verdict) -> Option<String> {
    let direction = match verdict {
        Verdict::Slower => 1.0,
        Verdict::Faster => -1.0,
        Verdict::CannotTell => return None,
    };
    let moves =
        phases.iter().filter_map(|(name, means)| Some((name, direction * means.difference?)));
    let (phase, moved) =
        moves.filter(|(_, moved)| *moved > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))?;
    // A part that one slice lacks may be a step that it does without.
    let parts = parts.iter().map(|(name, it)| {
        (name, direction * (it.b.unwrap_or_default() - it.a.unwrap_or_default()))
    });
    Some(explaining_part((phase, moved), parts).unwrap_or(phase).clone())
}

fn slice(selection: &Selection, mix: &Mix) -> Slice {
    let samples = mix.count(|tally| tally.samples);
    Slice {
        filters: selection.filters.iter().map(ToString::to_string).collect(),
        from: selection.from,
        to: selection.to,
        samples,
        measured: mix.count(|tally| tally.values.count()),
        left_out: mix.all.samples - samples,
        unattributed: None,
    }
}

fn rounded(
    ttft_stats::Difference { a, b, estimate, change }: ttft_stats::Difference,
) -> Difference {
    let [a, b, difference, low, high] = [a, b, estimate.value, estimate.low, estimate.high]
        .map(|value| value.map(|value| round(value, 9)));
    Difference { a, b, difference, low, high, change }
}
