//! Findings: a few plain sentences about what costs users the most time.
//!
//! Each check asks for a difference that is both beyond chance and large enough to act on, so
//! healthy traffic stays quiet however much of it there is.

mod causes;
mod changes;
mod finding;
mod regions;
mod study;

use std::cmp::Reverse;

use study::Study;
use ttft_api::{InsightParams, Insights, SelectionParams};

use crate::error::Error;
use crate::history::find_history_problems;
use crate::parameters::{read_wait, read_zone};
use crate::selection::read_period;
use crate::site::Site;

pub async fn insights(
    site: Site<'_>,
    selection: &SelectionParams,
    params: &InsightParams,
) -> Result<Insights, Error> {
    let (metric, zone) = (read_wait(&params.metric)?, read_zone(&params.timezone)?);
    let (period, ..) = read_period(selection, site.id)?;
    let mut insights = Insights {
        history_problems: find_history_problems(site, &period, &[]).await?,
        metric: metric.to_string(),
        simulated: site.simulated,
        too_few: true,
        findings: Vec::new(),
    };
    if let Some(study) = Study::of(site, metric, period).await? {
        let mut findings = changes::changes(&study, &zone).await?;
        findings.extend(regions::far_countries(&study).await?);
        findings.extend(causes::dominant_phases(&study));
        findings.extend(causes::buffering(&study).await?);
        findings.extend(causes::hidden_timings(&study).await?);
        findings.sort_by_key(|found| Reverse((found.loses_turns, found.finding.seconds_lost)));
        insights.too_few = false;
        insights.findings = findings.into_iter().map(|found| found.finding).collect();
    }
    Ok(insights)
}
