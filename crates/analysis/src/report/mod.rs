//! Percentiles of one metric, with all that it takes to read them honestly.

mod answer;
mod csv;
mod figures;
mod intervals;
mod request;

use ttft_api::{Report, ReportParams, SelectionParams};
use ttft_question::{Groups, Question, Split, Summed, off_the_runtime};
use ttft_sample::Number;

use self::answer::answer;
pub use self::csv::report_as_csv;
use self::request::Request;
use crate::error::Error;
use crate::selection::read_period;
use crate::site::Site;
use crate::unattributed::unattributed;

pub async fn report(
    site: Site<'_>,
    selection: &SelectionParams,
    params: &ReportParams,
) -> Result<Report, Error> {
    let request = Request::read(params, read_period(selection, site.id)?)?;
    let cuts = request.intervals.as_ref().map(|edges| edges[1..edges.len() - 1].to_vec());
    let question = Question {
        by: request.by.clone(),
        groups: Groups::Largest { offset: request.offset, limit: request.limit },
        split: cuts.map_or(Split::None, Split::Time),
        objectives: site.objectives.into(),
        sums: Number::PHASES.map(Summed::Measured).into(),
        exact_at: if request.exact { request.percentiles.clone() } else { Vec::new() },
        ..Question::new(request.selection.clone(), request.metric)
    };
    let (summary, unattributed) =
        tokio::try_join!(site.ask(&question), unattributed(site, &question.selection))?;
    let (simulated, objectives) = (site.simulated, question.objectives);
    Ok(off_the_runtime(move || answer(&request, simulated, objectives, summary, unattributed))
        .await)
}
