//! Findings: a few plain sentences about what costs users the most time.
//!
//! Each check asks for a difference that is both beyond chance and large enough to act on, so
//! healthy traffic stays quiet however much of it there is.

mod cache;
mod causes;
mod prompts;
mod regions;
mod releases;
mod rise;
mod saturation;
mod study;

use axum::Json;
use serde::Serialize;
use study::Study;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::selection::SelectionParams;
use crate::State;
use crate::access::ReaderOf;
use crate::params::Query;
use crate::problem::Problem;
use crate::routes::Routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_insights))
}

#[derive(Serialize, ToSchema)]
struct Insights {
    simulated: bool,
    /// There are too few samples to look for anything.
    too_few: bool,
    /// A release that loses turns first, and then the costliest.
    findings: Vec<Finding>,
}

#[derive(Serialize, ToSchema)]
struct Finding {
    /// `queueing`, `capacity`, `release`, `distance`, `cache`, `prompts`, `retrieval`, `rendering`,
    /// `buffered` or `timing_hidden`.
    kind: &'static str,
    sentence: String,
    evidence: String,
    /// A rough total of the extra waiting, over the sampled turns. Findings can overlap.
    seconds_lost: u64,
    /// The dashboard's view of it, as a path.
    link: String,
    /// That is worse than any wait, though no time is counted for it.
    #[serde(skip)]
    loses_turns: bool,
}

impl Finding {
    fn new(
        kind: &'static str,
        lost_ms: f64,
        sentence: String,
        evidence: String,
        link: String,
    ) -> Self {
        let seconds_lost = (lost_ms / 1_000.0).round() as u64;
        Self { kind, sentence, evidence, seconds_lost, link, loses_turns: false }
    }
}

/// What costs users the most time before the first token, and the evidence for it.
#[utoipa::path(
    get, path = "/v1/sites/{site}/insights", params(("site" = String, Path), SelectionParams),
    responses((status = 200, body = Insights), (status = "default", body = Problem))
)]
async fn get_insights(
    app: State,
    ReaderOf(site): ReaderOf,
    Query(selection, _): Query<SelectionParams>,
) -> Result<Json<Insights>, Problem> {
    let mut insights = Insights { simulated: site.simulated, too_few: true, findings: Vec::new() };
    if let Some(study) = Study::of(&app.store, &site, selection.bounded(site.id)?).await? {
        let mut findings = releases::regressions(&study).await?;
        // A release that made things slower would look like a lack of capacity too.
        if findings.is_empty() {
            findings.extend(saturation::longer_waits(&study).await?);
        }
        findings.extend(cache::fewer_hits(&study).await?);
        findings.extend(prompts::growth(&study).await?);
        findings.extend(regions::far_countries(&study).await?);
        findings.extend(causes::dominant_phases(&study));
        findings.extend(causes::buffering(&study).await?);
        findings.extend(causes::hidden_timings(&study).await?);
        findings
            .sort_by_key(|finding| std::cmp::Reverse((finding.loses_turns, finding.seconds_lost)));
        (insights.too_few, insights.findings) = (false, findings);
    }
    Ok(Json(insights))
}
