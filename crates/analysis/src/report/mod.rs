//! Percentiles of one metric, with all that it takes to read them honestly.

mod answer;
mod csv;
mod excess;
mod figures;
mod intervals;
mod order;
mod ranking;
mod request;

use std::sync::Arc;

use ttft_api::{Report, ReportParams, SelectionParams};
use ttft_question::{Groups, Question, Split, off_the_runtime};

use self::answer::answer;
pub use self::csv::report_as_csv;
use self::excess::Excesses;
pub use self::excess::LIKE_TURNS;
use self::request::Request;
use crate::error::Error;
use crate::history::history_problems;
use crate::objectives::why_none_is_good;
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
    let mut question = Question {
        by: request.by.clone(),
        groups: Groups::Largest { offset: request.offset, limit: request.limit },
        split: cuts.map_or(Split::None, Split::Time),
        objectives: site.objectives.into(),
        sums: figures::sums(&request),
        exact_at: if request.exact { request.percentiles.clone() } else { Vec::new() },
        ..Question::new(request.selection.clone(), request.metric)
    };
    let excesses = Arc::new(Excesses::find(site, &request).await?);
    let mut group_count = None;
    if let Some(order) = request.order.as_ref().filter(|_| !request.by.is_empty()) {
        let keys = order.all_keys(site, &request, &question, &excesses).await?;
        group_count = Some(keys.len());
        question.groups =
            Groups::Listed(keys.into_iter().skip(request.offset).take(request.limit).collect());
    }
    let (summary, unattributed) =
        tokio::try_join!(site.ask(&question), unattributed(site, &question.selection))?;
    let objective_problems = match summary.total.whole.good {
        0 => why_none_is_good(site, &question.selection, &summary.total.whole).await?,
        _ => Vec::new(),
    };
    let history_problems = history_problems(&question, summary.history.as_ref());
    let report = off_the_runtime(move || answer(&request, summary, &excesses)).await;
    Ok(Report {
        simulated: site.simulated,
        objectives: question.objectives,
        objective_problems,
        history_problems,
        group_count: group_count.unwrap_or(report.group_count),
        unattributed,
        ..report
    })
}
