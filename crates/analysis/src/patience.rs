//! How many people give up by each second of waiting.

use ttft_api::{Patience, PatiencePoint, SelectionParams};
use ttft_question::Question;
use ttft_sample::Number;

use crate::error::Error;
use crate::selection::read_period;
use crate::site::Site;

const LONGEST_SECONDS: u32 = 120;
/// Past the point where fewer are waiting, one person would move the curve by tens of percent.
const FEWEST_WAITING: u64 = 10;

/// A Kaplan-Meier estimate. Served and failed turns are censored.
pub async fn patience(site: Site<'_>, selection: &SelectionParams) -> Result<Patience, Error> {
    let (selection, ..) = read_period(selection, site.id)?;
    let waits = async |metric, filters: &[&str]| {
        let mut question = Question::new(selection.clone(), metric);
        for filter in filters.iter().chain(&["hidden!=true"]) {
            question.selection.filters.push(filter.parse()?);
        }
        Ok::<_, Error>(site.ask(&question).await?.total.whole.values)
    };
    let gave_up = waits(Number::E2eMs, &["outcome:abandoned"]).await?;
    let served = waits(Number::TtftMs, &["outcome!=abandoned"]).await?;
    let failed = waits(Number::E2eMs, &["outcome:error", "first_token_kind:"]).await?;

    let moments = (0..=LONGEST_SECONDS).map(|seconds| f64::from(seconds) * 1_000.0);
    let curve =
        ttft_stats::given_up(&gave_up.steps(), &[served.steps(), failed.steps()].concat(), moments);
    let known = 1 + curve.iter().take_while(|point| point.still_waiting >= FEWEST_WAITING).count();
    let points = (0..).zip(curve).take(known);
    Ok(Patience {
        simulated: site.simulated,
        turns: gave_up.count() + served.count() + failed.count(),
        abandoned: gave_up.count(),
        points: points
            .map(|(seconds, point)| PatiencePoint {
                seconds,
                given_up: point.share,
                still_waiting: point.still_waiting,
            })
            .collect(),
    })
}
