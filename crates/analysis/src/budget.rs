//! The error budget: how many turns may miss the objectives, and how many have.

use ttft_alert::Terms;
use ttft_api::{Budget, SelectionParams};
use ttft_question::Question;
use ttft_sample::Number;

use crate::error::Error;
use crate::history::history_problems;
use crate::rounding::round;
use crate::selection::read_period;
use crate::site::Site;
use crate::words::{count, percent};

const USUAL_PERIOD: &str = "30d";
/// With fewer, one turn is too much of the budget.
const FEWEST_ALLOWED: f64 = 5.0;

pub async fn budget(
    site: Site<'_>,
    terms: &Terms,
    typed: &SelectionParams,
) -> Result<Budget, Error> {
    let is_usual = typed.since.is_none() && typed.from.is_none();
    let since = typed.since.clone().or(is_usual.then(|| USUAL_PERIOD.into()));
    let (selection, from, to) = read_period(&SelectionParams { since, ..typed.clone() }, site.id)?;
    let question =
        Question { objectives: site.objectives.into(), ..Question::new(selection, Number::TtftMs) };
    let summary = site.ask(&question).await?;
    let all = &summary.total.whole;
    let (judged, missed) =
        if all.lacks_what_is_judged() { (0, 0) } else { (all.judged(), all.missed) };
    let allowed = round(judged as f64 * terms.budget(), 6);
    let left = (allowed >= FEWEST_ALLOWED).then(|| round(1.0 - missed as f64 / allowed, 6));

    let budget = if is_usual { "30-day error budget" } else { "error budget" };
    let spent = format!(
        "{} of {} turns missed the objectives, and a target of {}% allows {}.",
        count(missed),
        count(judged),
        round(100.0 * terms.goodput_target, 4),
        count(allowed as u64),
    );
    let verdict = match left {
        None => format!(
            "Too few turns to tell what is left of the {budget}: {} could be judged.",
            count(judged)
        ),
        Some(left) if left > 0.0 => format!("{} of the {budget} is left: {spent}", percent(left)),
        Some(_) => format!("The {budget} is spent: {spent}"),
    };
    let summary =
        [vec![verdict], history_problems(&question, summary.history.as_ref())].concat().join(" ");
    let target = terms.goodput_target;
    Ok(Budget {
        simulated: site.simulated,
        from,
        to,
        target,
        judged,
        missed,
        allowed,
        left,
        summary,
    })
}
