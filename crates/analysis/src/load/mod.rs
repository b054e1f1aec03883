//! Waits against concurrency, with the point where the server saturates.

mod arrivals;
mod turns;

use ttft_api::{Load, LoadStep, MetricParam, SelectionParams};
use ttft_question::{EXACT_UP_TO, Groups, Question, off_the_runtime};
use ttft_stats::{Distribution, Percentile};

use self::turns::Turns;
use crate::error::Error;
use crate::parameters::read_duration;
use crate::rounding::round;
use crate::selection::read_period;
use crate::site::Site;

const PERCENTILES: [Percentile; 3] = [Percentile::whole(50), TAIL, Percentile::whole(99)];
const TAIL: Percentile = Percentile::whole(95);
/// Enough to bound p95 on both sides.
const FEWEST_IN_A_STEP: u64 = 100;
const MOST_STEPS: u64 = 60;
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
    let turns = Turns::draw(site, &question, told.is_none()).await?;
    let (metric, simulated) = (question.metric.to_string(), site.simulated);
    Ok(off_the_runtime(move || answer(metric, simulated, told, &turns)).await)
}

fn answer(metric: String, simulated: bool, told: Option<Vec<Level>>, turns: &Turns) -> Load {
    let estimated = told.is_none();
    let steps = merge_sparse(told.unwrap_or_else(|| estimated_levels(turns)));
    let tails: Vec<_> = steps.iter().flat_map(|(_, values)| values.estimates(&[TAIL])).collect();
    // Turns that do not overlap cannot wait for each other.
    let rise = ttft_stats::knee(&tails).filter(|&at| steps[at + 1].0 >= 1.0);
    let doubt = rise.and_then(|at| turns.doubt(steps[at].0.midpoint(steps[at + 1].0)));
    let knee = rise.filter(|_| doubt.is_none()).map(|at| steps[at].0);
    let (safe_limit, too_few) = (knee.map(|knee| knee * SAFE_SHARE), steps.len() < 2);
    let about = if estimated { "an estimated " } else { "" };
    let summary = match (knee.zip(safe_limit), doubt, steps.last()) {
        (Some((knee, safe)), ..) => format!(
            "Waits climb past {about}{} at once. Stay under {} to leave room for bursts.",
            spell(knee),
            spell(safe)
        ),
        (_, Some(doubt), _) => {
            format!("Cannot tell: waits were longer at the highest loads, but {doubt}.")
        }
        (.., Some((highest, _))) if !too_few => {
            format!("No sign of saturation, up to {about}{} at once.", spell(*highest))
        }
        _ => "Too few turns to tell: this needs a few hundred, at different loads.".into(),
    };
    let steps = steps.into_iter().map(|(concurrency, values)| LoadStep {
        concurrency,
        measured: values.count(),
        percentiles: PERCENTILES
            .iter()
            .map(ToString::to_string)
            .zip(values.estimates(&PERCENTILES))
            .collect(),
    });
    Load {
        metric,
        simulated,
        estimated,
        steps: steps.collect(),
        knee,
        safe_limit,
        too_few,
        summary,
    }
}

/// With two digits, or whole.
fn spell(concurrency: f64) -> String {
    round(concurrency, (1.0 - concurrency.log10().floor()).clamp(0.0, 9.0) as i32).to_string()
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

fn estimated_levels(turns: &Turns) -> Vec<Level> {
    let mut turns = Vec::from_iter(&turns.all);
    turns.sort_by(|a, b| a.concurrency.total_cmp(&b.concurrency));
    let levels = turns.chunks(turns.len() / 1_000 + 1).map(|alike| {
        let mut waits = Distribution::default();
        waits.extend(alike.iter().map(|turn| turn.wait), usize::MAX);
        (alike.iter().map(|turn| turn.concurrency).sum::<f64>() / alike.len() as f64, waits)
    });
    levels.collect()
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
