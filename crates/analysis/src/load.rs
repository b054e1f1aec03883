//! Waits against concurrency, with the point where the server saturates.

use ttft_api::{Load, LoadStep, MetricParam, SelectionParams};
use ttft_question::{EXACT_UP_TO, Groups, Question, Selection, Split, Summed};
use ttft_sample::{Dimension, Label, Number};
use ttft_stats::{Distribution, Percentile};

use crate::error::Error;
use crate::parameters::read_duration;
use crate::selection::read_period;
use crate::site::Site;

const PERCENTILES: [Percentile; 3] = [Percentile::whole(50), TAIL, Percentile::whole(99)];
const TAIL: Percentile = Percentile::whole(95);
/// Enough to bound p95 on both sides.
const FEWEST_IN_A_STEP: u64 = 100;
const MOST_STEPS: u64 = 60;
const SLICES: i64 = 1_440;
/// The share of the knee that leaves room for bursts.
const SAFE_SHARE: f64 = 0.8;

pub async fn load(
    site: Site<'_>,
    selection: &SelectionParams,
    metric: &MetricParam,
) -> Result<Load, Error> {
    let (selection, ..) = read_period(selection, site.id)?;
    let question = Question::new(selection, read_duration(metric)?);
    let told = told_levels(site, &question).await?;
    let estimated = told.is_none();
    let levels = match told {
        Some(levels) => levels,
        None => estimated_levels(site, &question).await?,
    };

    let steps = merge_sparse(levels);
    let tails: Vec<_> = steps.iter().flat_map(|(_, values)| values.estimates(&[TAIL])).collect();
    let knee = ttft_stats::knee(&tails).map(|at| steps[at].0);
    let steps = steps.into_iter().map(|(concurrency, values)| LoadStep {
        concurrency,
        measured: values.count(),
        percentiles: PERCENTILES
            .iter()
            .map(ToString::to_string)
            .zip(values.estimates(&PERCENTILES))
            .collect(),
    });
    let (metric, safe_limit) = (question.metric.to_string(), knee.map(|knee| knee * SAFE_SHARE));
    Ok(Load {
        metric,
        simulated: site.simulated,
        estimated,
        steps: steps.collect(),
        knee,
        safe_limit,
    })
}

type Level = (f64, Distribution);

/// `None` unless most turns have `inflight`.
async fn told_levels(site: Site<'_>, question: &Question) -> Result<Option<Vec<Level>>, Error> {
    let groups = Groups::Largest { offset: 0, limit: 5_000 };
    let summary =
        site.ask(&Question { by: vec!["inflight".parse()?], groups, ..question.clone() }).await?;
    let levels = summary
        .groups
        .into_iter()
        .filter_map(|group| Some((group.key[0].as_ref()?.parse().ok()?, group.whole.values)));
    let levels: Vec<Level> = levels.collect();
    Ok((2 * count(&levels) > summary.total.whole.values.count()).then_some(levels))
}

/// Little's law: the time that turns lasted in a slice, over the slice's length, is their mean overlap.
async fn estimated_levels(site: Site<'_>, question: &Question) -> Result<Vec<Level>, Error> {
    let (cuts, slice) = question.selection.equal_cuts(SLICES);
    let waits = Question { split: Split::Time(cuts), ..question.clone() };
    // Other users load the server too, so only the filters that pick a server narrow the load.
    let mut filters = question.selection.filters.clone();
    filters.retain(|filter| {
        matches!(filter.dimension(), Some(Dimension::Label(Label::Backend | Label::Model)))
    });
    let selection = Selection { filters, ..question.selection.clone() };
    let busy = Question { selection, sums: vec![Summed::All(Number::E2eMs)], ..waits.clone() };
    let (waits, busy) = tokio::try_join!(site.ask(&waits), site.ask(&busy))?;

    let levels = waits.total.parts.into_iter().zip(busy.total.parts).filter_map(|(waits, busy)| {
        Some((busy.sums[0].mean()? * busy.estimated_turns / slice.as_millis_f64(), waits.values))
    });
    Ok(levels.collect())
}

fn count(levels: &[Level]) -> u64 {
    levels.iter().map(|(_, values)| values.count()).sum()
}

/// Joins neighbouring levels until each step has enough turns to judge. What is left over joins the last.
fn merge_sparse(mut levels: Vec<Level>) -> Vec<Level> {
    levels.retain(|(_, values)| values.count() > 0);
    levels.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = count(&levels);
    let enough = FEWEST_IN_A_STEP.max(left / MOST_STEPS);
    let mut steps: Vec<Level> = Vec::new();
    for (concurrency, values) in levels {
        let turns = values.count();
        match steps.last_mut() {
            Some((mean, step)) if step.count() < enough || left < FEWEST_IN_A_STEP => {
                step.merge(&values, EXACT_UP_TO as usize);
                *mean += (concurrency - *mean) * turns as f64 / step.count() as f64;
            }
            _ => steps.push((concurrency, values)),
        }
        left -= turns;
    }
    steps
}
