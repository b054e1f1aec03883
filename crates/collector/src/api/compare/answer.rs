//! A comparison as JSON.

use jiff::Timestamp;
use serde::Serialize;
use ttft_sample::Number;
use ttft_stats::{Change, Verdict};
use ttft_store::Selection;
use utoipa::ToSchema;

use super::mix::Mix;
use super::{Request, words};
use crate::api::report::{Named, round};

#[derive(Serialize, ToSchema)]
pub struct Comparison {
    pub metric: &'static str,
    pub simulated: bool,
    /// If not, percentiles are within 1%, which their intervals allow for.
    pub exact: bool,
    pub hold: Vec<String>,
    pub a: Slice,
    pub b: Slice,
    /// Of b: `faster`, `slower` or `cannot_tell`. It is never `faster` if b has regressed.
    #[schema(value_type = String)]
    pub verdict: Verdict,
    /// Some percentile or rate is really worse in b.
    pub regressed: bool,
    /// There are too few samples to tell anything.
    pub too_few: bool,
    /// The verdict in words.
    pub summary: String,
    /// By names such as `p50`.
    #[schema(value_type = BTreeMap<String, Difference>)]
    pub percentiles: Named<Difference>,
    /// The shares `errors`, `abandoned` (before the first token), `unanswered` (given up before the
    /// answer) and `goodput`.
    #[schema(value_type = BTreeMap<String, Difference>)]
    pub rates: Named<Difference>,
    #[schema(value_type = BTreeMap<String, PhaseMeans>)]
    pub phases: Named<PhaseMeans>,
    /// The phase whose mean moved furthest in the direction of the verdict.
    pub explained_by: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Slice {
    #[serde(rename = "where")]
    pub filters: Vec<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub from: Option<Timestamp>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub to: Option<Timestamp>,
    /// Those that were compared.
    pub samples: u64,
    pub measured: u64,
    /// With `hold`, the samples that have no counterpart in the other slice.
    pub left_out: u64,
}

/// All the intervals of a comparison hold together 95% of the time.
#[derive(Serialize, ToSchema)]
pub struct Difference {
    pub a: Option<f64>,
    pub b: Option<f64>,
    /// b less a.
    pub difference: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// `better`, `worse` or `cannot_tell`.
    #[schema(value_type = String)]
    pub change: Change,
}

#[derive(Serialize, ToSchema)]
pub struct PhaseMeans {
    pub a: Option<f64>,
    pub b: Option<f64>,
    /// Null if either slice lacks the phase.
    pub difference: Option<f64>,
}

impl Comparison {
    pub(super) fn new(request: &Request, simulated: bool, [a, b]: [Mix; 2]) -> Self {
        let metric = request.metric;
        let ttft_stats::Comparison { percentiles, rates, verdict, regressed, too_few } =
            ttft_stats::compare(
                &a.parts(),
                &b.parts(),
                &request.percentiles,
                metric.higher_is_better(),
            );
        let rates = [
            ("errors", rates.errors),
            ("abandoned", rates.abandoned),
            ("unanswered", rates.unanswered),
            ("goodput", rates.goodput),
        ];
        let phases = Named::from_iter(Number::PHASES.iter().enumerate().map(|(at, phase)| {
            let [a, b] = [&a, &b].map(|mix| mix.mean(at).map(|mean| round(mean, 6)));
            let difference = a.zip(b).map(|(a, b)| round(b - a, 6));
            (phase.to_string(), PhaseMeans { a, b, difference })
        }));
        let mut comparison = Self {
            metric: metric.name(),
            simulated,
            exact: !(a.all.values.is_rounded() || b.all.values.is_rounded()),
            hold: request.hold.iter().map(ToString::to_string).collect(),
            a: Slice::new(&request.a, &a),
            b: Slice::new(&request.b, &b),
            verdict,
            regressed,
            too_few,
            summary: String::new(),
            percentiles: (request.percentiles.iter().map(ToString::to_string))
                .zip(percentiles.into_iter().map(Difference::from))
                .collect(),
            rates: rates.into_iter().map(|(name, rate)| (name.into(), rate.into())).collect(),
            // The phases are parts of the first token's wait, and say nothing of other metrics.
            explained_by: explain(&phases, verdict).filter(|_| metric == Number::TtftMs),
            phases,
        };
        comparison.summary = words::summary(&comparison, metric);
        comparison
    }
}

fn explain(phases: &Named<PhaseMeans>, verdict: Verdict) -> Option<String> {
    let direction = match verdict {
        Verdict::Slower => 1.0,
        Verdict::Faster => -1.0,
        Verdict::CannotTell => return None,
    };
    let moves =
        phases.iter().filter_map(|(name, means)| Some((name, direction * means.difference?)));
    let (name, _) = moves.filter(|(_, moved)| *moved > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(name.clone())
}

impl Slice {
    fn new(selection: &Selection, mix: &Mix) -> Self {
        let samples = mix.count(|tally| tally.samples);
        Self {
            filters: selection.filters.iter().map(ToString::to_string).collect(),
            from: selection.from,
            to: selection.to,
            samples,
            measured: mix.count(|tally| tally.values.count()),
            left_out: mix.all.samples - samples,
        }
    }
}

impl From<ttft_stats::Difference> for Difference {
    fn from(ttft_stats::Difference { a, b, estimate, change }: ttft_stats::Difference) -> Self {
        let [a, b, difference, low, high] = [a, b, estimate.value, estimate.low, estimate.high]
            .map(|value| value.map(|value| round(value, 9)));
        Self { a, b, difference, low, high, change }
    }
}
