//! Objectives that no turn meets, or that apply to none. Goodput would not show that they are at fault.

use jiff::{SignedDuration, Timestamp};
use ttft_question::{Question, Selection, Tally};
use ttft_sample::{Objective, Unit};

use crate::error::Error;
use crate::site::Site;
use crate::words::count;

/// With fewer turns than this, that none does something proves nothing.
pub const FEWEST_TURNS: u64 = 30;
pub const LAST_WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);

/// Going by the last week.
pub async fn objective_problems(site: Site<'_>) -> Result<Vec<String>, Error> {
    let week = Selection { from: Some(Timestamp::now() - LAST_WEEK), ..Selection::all_of(site.id) };
    let mut problems = Vec::new();
    for objective in site.objectives {
        let own = judged(site, &week, objective).await?;
        let is_idle = own.samples == 0 && {
            let unfiltered = Objective { filters: Vec::new(), ..objective.clone() };
            judged(site, &week, &unfiltered).await?.samples >= FEWEST_TURNS
        };
        let idle = is_idle.then(|| {
            format!("The objective {objective} applies to no turn: none passes its filters.")
        });
        problems.extend(idle.or(unmet(objective, &own)));
    }
    Ok(problems)
}

/// For a selection in which no turn is good.
pub async fn why_none_is_good(
    site: Site<'_>,
    selection: &Selection,
    total: &Tally,
) -> Result<Vec<String>, Error> {
    let mut problems = Vec::new();
    for objective in site.objectives.iter().filter(|_| total.samples >= FEWEST_TURNS) {
        problems.extend(unmet(objective, &judged(site, selection, objective).await?));
    }
    Ok(problems)
}

async fn judged(
    site: Site<'_>,
    selection: &Selection,
    objective: &Objective,
) -> Result<Tally, Error> {
    let question = Question::new(selection.and(objective.filters.clone()), objective.metric);
    Ok(site.ask(&Question { objectives: vec![objective.clone()], ..question }).await?.total.whole)
}

fn unmet(objective: &Objective, own: &Tally) -> Option<String> {
    let (metric, served) = (objective.metric, own.served());
    if own.good > 0 || served < FEWEST_TURNS {
        return None;
    }
    let values = own.values.steps();
    let Some((least, most)) = values.first().zip(values.last()) else {
        return Some(format!(
            "No turn can meet the objective {objective}: none of {} has {metric}.",
            count(served)
        ));
    };
    let unit = if metric.unit() == Unit::Milliseconds { " ms" } else { "" };
    let values = ttft_stats::range(&least.value().to_string(), &most.value().to_string());
    Some(format!(
        "None of {} turns meets the objective {objective}: theirs is {values}{unit}.",
        count(served)
    ))
}
