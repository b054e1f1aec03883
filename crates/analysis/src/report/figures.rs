//! What a report says of any set of turns: a group, the total, or one point of a series.

use ttft_api::{Figures, Phase};
use ttft_question::{Sum, Tally};
use ttft_sample::{BAND_NAMES, Number};

use super::request::Request;
use crate::parameters::parts;
use crate::rounding::round;

/// What [`figures`] needs summed.
pub fn sums(request: &Request) -> Vec<Number> {
    let more = [request.metric].into_iter().chain(parts(request.metric)).filter(|_| request.parts);
    Number::PHASES.into_iter().chain(more).collect()
}

/// Goodput is left out unless `is_judged`.
pub fn figures(request: &Request, tally: &Tally, is_judged: bool) -> Figures {
    let measured = tally.values.count();
    let estimates = tally.values.estimates(&request.percentiles);
    let phase = |sum: &Sum| Phase {
        // The total too, or the order of its samples would decide a tie.
        mean: (sum.measured > 0).then(|| round(round(sum.total, 6) / measured as f64, 6)),
        measured: sum.measured,
    };
    let banded: u64 = tally.bands.iter().sum();
    let shares = tally.bands.map(|turns| turns as f64 / banded as f64);
    Figures {
        samples: tally.samples,
        measured,
        errors: tally.errors,
        abandoned: tally.abandoned,
        stopped: tally.stopped,
        unanswered: tally.unanswered,
        gave_up: tally.gave_up,
        unserved: tally.unserved,
        hidden: tally.hidden,
        unjudged: tally.samples - tally.judged(),
        goodput: tally.goodput().filter(|_| is_judged),
        estimated_turns: tally.estimated_turns.round() as u64,
        mixed_sample_rates: tally.sample_rates.is_some_and(|(low, high)| low < high),
        percentiles: request.percentiles.iter().map(ToString::to_string).zip(estimates).collect(),
        phases: (Number::PHASES.map(|phase| phase.to_string()).into_iter())
            .zip(tally.sums.iter().map(phase))
            .collect(),
        mean: tally.sums.get(Number::PHASES.len()).and_then(|sum| phase(sum).mean),
        parts: (parts(request.metric).map(|part| part.to_string()))
            .zip(tally.sums.iter().skip(Number::PHASES.len() + 1).map(phase))
            .collect(),
        bands: (request.metric.is_wait() && banded > 0)
            .then(|| BAND_NAMES.map(String::from).into_iter().zip(shares).collect()),
    }
}
