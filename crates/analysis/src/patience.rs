//! How many people give up by each second of waiting.

use ttft_api::{Patience, PatiencePoint, SelectionParams, WaitParam};
use ttft_question::Question;
use ttft_sample::{Ending, Filter, Invalid, Number};
use ttft_stats::Step;

use crate::error::Error;
use crate::next_message::next_message;
use crate::parameters::read_wait;
use crate::selection::read_period;
use crate::site::Site;

const LONGEST_SECONDS: u32 = 120;
/// Past the point where fewer are waiting, one person would move the curve by tens of percent.
const FEWEST_WAITING: u64 = 10;

/// A Kaplan-Meier estimate. Served and failed turns are censored.
pub async fn patience(
    site: Site<'_>,
    selection: &SelectionParams,
    wait: &WaitParam,
) -> Result<Patience, Error> {
    let ((selection, ..), metric) = (read_period(selection, site.id)?, read_wait(wait)?);
    let visible = selection.and(read(&["hidden!=true"])?);
    let times = async |metric, filters: Vec<Filter>| {
        let summary = site.ask(&Question::new(visible.and(filters), metric)).await?;
        Ok::<_, Error>(summary.total.whole.values.steps())
    };
    let left = async |ending: Ending| {
        let mut steps = Vec::new();
        for mut filters in ending.filters().into_iter().filter(|_| ending.left_before(metric)) {
            // That is what being abandoned means.
            filters.extend((metric != Number::TtftMs).then(|| Filter::lacking(metric)));
            steps.extend(times(Number::E2eMs, filters).await?);
        }
        Ok::<_, Error>(steps)
    };
    let [served, unserved] = censored(metric)?;
    let (abandoned, stopped, served, unserved, next_message) = tokio::try_join!(
        left(Ending::Abandoned),
        left(Ending::StoppedBeforeAnswer),
        times(metric, served),
        times(Number::E2eMs, unserved),
        next_message(site, &selection),
    )?;
    let (gave_up, censored) = ([&abandoned[..], &stopped].concat(), [served, unserved].concat());

    let moments = (0..=LONGEST_SECONDS).map(|seconds| f64::from(seconds) * 1_000.0);
    let curve = ttft_stats::given_up(&gave_up, &censored, moments);
    let known = 1 + curve.iter().take_while(|point| point.still_waiting >= FEWEST_WAITING).count();
    let points = (0..).zip(curve).take(known);
    Ok(Patience {
        simulated: site.simulated,
        metric: metric.to_string(),
        turns: count(&gave_up) + count(&censored),
        abandoned: count(&abandoned),
        gave_up: count(&gave_up),
        next_message,
        points: points
            .map(|(seconds, point)| PatiencePoint {
                seconds,
                given_up: point.share,
                still_waiting: point.still_waiting,
            })
            .collect(),
    })
}

/// The filters for the turns whose wait ended, and for those that ended without it.
fn censored(metric: Number) -> Result<[Vec<Filter>; 2], Invalid> {
    Ok(match metric {
        Number::TtftMs => {
            [read(&["outcome!=abandoned"])?, read(&["outcome:error", "first_token_kind:"])?]
        }
        _ => [Vec::new(), read(&["outcome:ok,error", &Filter::lacking(metric).to_string()])?],
    })
}

fn read(filters: &[&str]) -> Result<Vec<Filter>, Invalid> {
    filters.iter().map(|filter| filter.parse()).collect()
}

fn count(steps: &[Step]) -> u64 {
    steps.iter().map(|step| step.count).sum()
}
