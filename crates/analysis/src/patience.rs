//! How many people give up by each second of waiting.

use ttft_api::{Patience, PatiencePoint, SelectionParams, WaitParam};
use ttft_question::Question;
use ttft_sample::{Ending, Filter, Invalid, Number};
use ttft_stats::{Estimate, Step};

use crate::error::Error;
use crate::next_message::next_message;
use crate::parameters::read_wait;
use crate::selection::read_period;
use crate::site::Site;
use crate::words;

const LONGEST_SECONDS: u32 = 120;
/// Past the point where fewer are waiting, one person would move the curve by tens of percent.
const FEWEST_WAITING: u64 = 10;
const FEWEST_LEAVING: u64 = 10;
/// A share whose interval is wider than this is not given.
const WIDEST: f64 = 0.5;

/// A Kaplan-Meier estimate. Served and failed turns are censored.
pub async fn patience(
    site: Site<'_>,
    selection: &SelectionParams,
    wait: &WaitParam,
) -> Result<Patience, Error> {
    let ((selection, ..), metric) = (read_period(selection, site.id)?, read_wait(&wait.metric)?);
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
    let points =
        Vec::from_iter((0..).zip(curve).take(known).map(|(seconds, point)| PatiencePoint {
            seconds,
            given_up: Estimate {
                value: point.share.value.filter(|it| *it == 0.0 || width(point.share) <= WIDEST),
                ..point.share
            },
            still_waiting: point.still_waiting,
        }));
    let (turns, left) = (count(&gave_up) + count(&censored), count(&gave_up));
    let when = when_people_leave(&points).filter(|_| left >= FEWEST_LEAVING);
    let of_all = format!("{} of {} turns", words::count(left), words::count(turns));
    Ok(Patience {
        too_few: when.is_none(),
        summary: match when {
            Some(when) => format!("{when} {of_all} were given up."),
            None => format!(
                "Too few to tell how long people will wait: {of_all} {} given up.",
                if left == 1 { "was" } else { "were" }
            ),
        },
        simulated: site.simulated,
        metric: metric.to_string(),
        turns,
        abandoned: count(&abandoned),
        gave_up: left,
        next_message,
        points,
    })
}

fn width(share: Estimate) -> f64 {
    share.high.unwrap_or(1.0) - share.low.unwrap_or(0.0)
}

/// A share is said to be reached only where it is known to within a factor of two.
fn when_people_leave(points: &[PatiencePoint]) -> Option<String> {
    let by = |share: f64| {
        let reached = |it: &&PatiencePoint| {
            it.given_up.value >= Some(share) && it.given_up.low >= Some(share / 2.0)
        };
        points.iter().find(reached).map(|point| point.seconds)
    };
    let Some(tenth) = by(0.1) else {
        let below = points
            .iter()
            .rfind(|it| it.seconds > 0 && it.given_up.high.is_some_and(|it| it < 0.1))?;
        return Some(format!("Fewer than one in ten give up within {} s.", below.seconds));
    };
    Some(match by(0.5) {
        Some(half) if half == tenth => format!("About half give up within {half} s."),
        Some(half) => {
            format!("About one in ten gives up within {tenth} s, and about half within {half} s.")
        }
        None => format!("About one in ten gives up within {tenth} s."),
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
