//! A week in a few sentences. Each verdict is that of a comparison, a report or an explanation.

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use ttft_alert::Terms;
use ttft_api::{
    Change, CompareParams, Comparison, Difference, ExplainParams, Explanation, Group, ReportParams,
    SelectionParams, SlowRegion, WeeklySummary,
};
use ttft_question::{Question, Selection};
use ttft_sample::Number;
use ttft_sample::countries::country_name;

use crate::budget::budget;
use crate::compare::compare;
use crate::error::Error;
use crate::explain::explain;
use crate::report::report;
use crate::selection::read_selection;
use crate::site::Site;
use crate::words::{NOTABLE_MS, count, duration, list, percent, phase_name};

const REGIONS: usize = 3;

pub struct Week<'a> {
    pub monday: Date,
    pub terms: &'a Terms,
    /// The site's headline, which is taken if it is a wait.
    pub metric: &'a str,
    /// Earlier samples may be gone.
    pub kept_since: Timestamp,
}

pub async fn weekly_summary(site: Site<'_>, week: Week<'_>) -> Result<WeeklySummary, Error> {
    let [before, from, to] = [-1, 0, 1].map(|it| week.terms.start_of(week.monday + it.weeks()));
    let metric =
        week.metric.parse().ok().filter(|it: &Number| it.is_wait()).unwrap_or(Number::TtftMs);
    let until = SelectionParams { to: Some(to.to_string()), ..Default::default() };
    let period = SelectionParams { from: Some(from.to_string()), ..until.clone() };
    // Part of a week has other hours and days, so it is no measure of a whole one.
    let [earlier, first_night] = [-7 * 24, 24].map(|hours| Some(before + hours.hours()));
    let early = Selection { from: earlier, to: first_night, ..Selection::all_of(site.id) };
    let had_begun = site.ask(&Question::new(early, Number::Steps)).await?.total.whole.samples > 0;
    let before =
        if had_begun && before >= week.kept_since { before } else { from - 1.millisecond() };
    let weeks = CompareParams {
        a_from: Some(before.to_string()),
        a_to: Some(from.to_string()),
        metric: Some(metric.to_string()),
        percentiles: Some("50,95".into()),
        ..Default::default()
    };
    let by_country = ReportParams {
        metric: weeks.metric.clone(),
        excess: Some("true".into()),
        ..Default::default()
    };
    let comparison = compare(site, &period, &weeks).await?;
    let countries = report(site, &period, &by_country).await?;
    let changes =
        explain(site, &period, &ExplainParams { metric: weeks.metric, ..Default::default() })
            .await?;
    let budget = budget(site, week.terms, &until).await?;

    let mut worst_regions = Vec::from_iter(countries.groups.iter().filter_map(slow_region));
    let cost = |it: &SlowRegion| it.samples as f64 * it.excess_ms.value.unwrap_or_default();
    worst_regions.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
    worst_regions.truncate(REGIONS);

    let (samples, days) =
        (comparison.b.samples, [0, 6].map(|it| (week.monday + it.days()).strftime("%b %-d")));
    let cut = if from < week.kept_since {
        " The first days may be past the site's retention."
    } else {
        ""
    };
    let mut sentences =
        vec![format!("{} turns from {} to {}.{cut}", count(samples), days[0], days[1])];
    if samples > 0 {
        sentences.extend(waits(&comparison, metric));
        let goodput = countries
            .total
            .figures
            .goodput
            .and(against_last_week(&comparison.rates.goodput, percent));
        sentences.extend(goodput.map(|goodput| format!("Within the objectives: {goodput}.")));
        sentences.extend([budget.summary.clone(), regions(&worst_regions), what_changed(&changes)]);
    }
    Ok(WeeklySummary {
        site: site.name.into(),
        simulated: site.simulated,
        from,
        to,
        metric: metric.to_string(),
        samples,
        waits: comparison.percentiles,
        goodput: comparison.rates.goodput,
        budget,
        worst_regions,
        causes: changes.causes,
        sentences,
        link: site.link(&read_selection(&period, site.id)?, &[("metric", metric.name())]),
    })
}

/// Among a hundred countries some are past their interval by chance, so it takes twice that.
fn slow_region(group: &Group) -> Option<SlowRegion> {
    let (excess, country) = (group.excess.as_ref()?, group.key.get("country")?.clone()?);
    let (ms, low) = excess.ms.value.zip(excess.ms.low)?;
    (ms >= NOTABLE_MS && ms > 2.0 * (ms - low)).then(|| SlowRegion {
        country,
        samples: group.figures.samples,
        excess_ms: excess.ms,
        mostly_in: excess.mostly_in.clone(),
    })
}

fn against_last_week(figure: &Difference, show: fn(f64) -> String) -> Option<String> {
    let against = match (figure.change, figure.a.map(show)) {
        (Change::Worse, Some(before)) => format!(" (worse than {before} the week before)"),
        (Change::Better, Some(before)) => format!(" (better than {before} the week before)"),
        (_, Some(before)) => format!(" ({before} the week before, which could be chance)"),
        (_, None) => String::new(),
    };
    Some(show(figure.b?) + &against)
}

fn waits(comparison: &Comparison, metric: Number) -> Option<String> {
    let percentiles = (comparison.percentiles.iter())
        .filter_map(|(name, it)| Some(format!("{name} {}", against_last_week(it, duration)?)));
    Some(format!("{metric}: {}.", list(percentiles)?))
}

fn regions(worst: &[SlowRegion]) -> String {
    let named = worst.iter().map(|region| {
        let phase = region.mostly_in.as_deref().and_then(Number::from_name).map(phase_name);
        let mostly = phase.map(|phase| format!(" (mostly {phase})")).unwrap_or_default();
        let ms = duration(region.excess_ms.value.unwrap_or_default());
        format!("{} by {ms}{mostly}", country_name(&region.country))
    });
    match list(named) {
        Some(named) => format!("Slower than like turns elsewhere: {named}."),
        None => "No country can be shown to wait notably longer than like turns elsewhere.".into(),
    }
}

fn what_changed(changes: &Explanation) -> String {
    if changes.changed { "What got worse:".into() } else { changes.summary.clone() }
}
