//! Prompts that are longer than in the period before.

use ttft_sample::Number;

use super::finding::Found;
use super::rise::{moved, sure_rise};
use super::study::{Study, Turns};
use crate::error::Error;

const NOTABLE_GROWTH: f64 = 0.25;

pub async fn growth(study: &Study<'_>) -> Result<Option<Found>, Error> {
    // An agent's `input_tokens` grow with its steps. Earlier probes tell nothing else.
    let is_told =
        2.0 * study.total.with(Number::ContextTokens) > study.total.with(Number::InputTokens);
    let size = if is_told { Number::ContextTokens } else { Number::InputTokens };
    let comparison = study.compare(size, [&study.before, &study.after], &[]).await?;
    let rise = sure_rise(&comparison, "p50");
    let Some(moved) = moved(&comparison, "p50").filter(|_| rise >= NOTABLE_GROWTH) else {
        return Ok(None);
    };
    let per_token = ms_per_token(&study.by(&study.after, "prompt_size").await?, size);
    let cost = per_token
        .map(|ms| format!(", and each 1,000 add about {:.0} ms to the mean wait", 1_000.0 * ms));
    let extra_tokens =
        comparison.percentiles["p50"].difference.unwrap_or_default() * comparison.b.measured as f64;
    Ok(Some(Found::new(
        "prompts",
        extra_tokens * per_token.unwrap_or_default(),
        format!("The typical prompt has grown by {:.0}%.", 100.0 * rise),
        format!("{moved} input tokens{}.", cost.unwrap_or_default()),
        study.link(&study.after, &[("view", "breakdowns"), ("by", "prompt_size")]),
    )))
}

/// The least-squares slope through the bands' means, each weighted by its turns, if there is one and
/// it rises. The dashboard's is through medians, but only means add up to the time that was lost.
fn ms_per_token(bands: &[(Option<String>, Turns)], size: Number) -> Option<f64> {
    let points = Vec::from_iter(
        bands
            .iter()
            .filter_map(|(_, turns)| Some((turns.count(), turns.mean(size)?, turns.mean_wait()))),
    );
    let sum = |term: &dyn Fn(f64, f64) -> f64| {
        points.iter().map(|&(weight, x, y)| weight * term(x, y)).sum::<f64>()
    };
    let centre = sum(&|x, _| x) / sum(&|_, _| 1.0);
    let slope = sum(&|x, y| (x - centre) * y) / sum(&|x, _| (x - centre).powi(2));
    (points.len() > 1 && slope > 0.0).then_some(slope)
}
