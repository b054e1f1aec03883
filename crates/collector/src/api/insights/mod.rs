//! Findings: a few plain sentences about what costs users the most time.
//!
//! Each check asks for a difference that is both beyond chance and large enough to act on, so
//! healthy traffic stays quiet however much of it there is.

mod causes;
mod changes;
mod regions;
mod study;

use axum::Json;
use serde::Serialize;
use study::Study;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::selection::SelectionParams;
use crate::State;
use crate::access::ReaderOf;
use crate::params::{NoParams, Query};
use crate::problem::Problem;
use crate::routes::Routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(insights))
}

#[derive(Serialize, ToSchema)]
struct Insights {
    simulated: bool,
    /// There are too few samples to look for anything.
    too_few: bool,
    /// The costliest first.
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
}

/// What costs users the most time before the first token, and the evidence for it.
#[utoipa::path(
    get, path = "/v1/sites/{site}/insights", params(("site" = String, Path), SelectionParams),
    responses((status = 200, body = Insights), (status = "default", body = Problem))
)]
async fn insights(
    app: State,
    ReaderOf(site): ReaderOf,
    Query(selection, NoParams {}): Query<SelectionParams, NoParams>,
) -> Result<Json<Insights>, Problem> {
    let mut insights = Insights { simulated: site.simulated, too_few: true, findings: Vec::new() };
    if let Some(study) = Study::of(&app.store, &site, selection.bounded(site.id)?).await? {
        let mut findings = changes::releases(&study).await?;
        // A release that made things slower would look like a lack of capacity too.
        if findings.is_empty() {
            findings.extend(changes::saturation(&study).await?);
        }
        findings.extend(changes::cache_hits(&study).await?);
        findings.extend(changes::prompts(&study).await?);
        findings.extend(regions::far_countries(&study).await?);
        findings.extend(causes::dominant_phases(&study));
        findings.extend(causes::buffering(&study).await?);
        findings.extend(causes::hidden_timings(&study).await?);
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.seconds_lost));
        (insights.too_few, insights.findings) = (false, findings);
    }
    Ok(Json(insights))
}
