//! Rules that look healthy only because they have nothing to judge.

use jiff::Timestamp;
use ttft_alert::{Measure, Rule};
use ttft_question::{Question, Selection};

use crate::error::Error;
use crate::objectives::{FEWEST_TURNS, LAST_WEEK};
use crate::site::Site;

/// For a rule that can judge no group now: why it could not in all the last week either, if so.
pub async fn why_idle(
    site: Site<'_>,
    rule: &Rule,
    now: Timestamp,
) -> Result<Option<String>, Error> {
    let measure = rule.when.measure();
    if rule.filters.is_empty()
        && !matches!(measure, Some(Measure::Percentile(..) | Measure::Goodput))
    {
        return Ok(None);
    }
    let metric = rule.metric();
    let week =
        Selection { from: Some(now - LAST_WEEK), to: Some(now), ..Selection::all_of(site.id) };
    let question = |selection| Question {
        objectives: site.objectives.into(),
        ..Question::new(selection, metric)
    };
    let own = site.ask(&question(week.and(rule.filters.clone()))).await?.total.whole;
    let has_served = own.served() >= FEWEST_TURNS;
    Ok(match measure {
        _ if own.samples == 0 && !rule.filters.is_empty() => {
            let has_turns = site.ask(&question(week)).await?.total.whole.samples >= FEWEST_TURNS;
            has_turns.then(|| "no turn of the last week passes its filters".into())
        }
        Some(Measure::Percentile(..)) if has_served && own.values.count() == 0 => {
            Some(format!("no turn of the last week has {metric}"))
        }
        Some(Measure::Goodput) if has_served && own.lacks_what_is_judged() => {
            Some("the turns of the last week lack the metric of an objective".into())
        }
        _ => None,
    })
}
