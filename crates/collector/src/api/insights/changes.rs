//! What got worse: at a release, or against the period before.

use ttft_sample::{Dimension, Filter, Label, Number};
use ttft_stats::{Change, Confidence};
use ttft_store::{Groups, Question, Selection, Split};

use super::Finding;
use super::study::{Study, Turns};
use crate::api::compare::Comparison;
use crate::api::selection::equal_cuts;
use crate::problem::Problem;

/// Rises smaller than these are not worth a finding, however sure.
const NOTABLE_RISE: f64 = 0.1;
const NOTABLE_TAIL_RISE: f64 = 0.25;
const NOTABLE_FAILURE_RISE: f64 = 0.01;
const NOTABLE_CACHE_FALL: f64 = 0.1;
const LATEST_RELEASES: usize = 4;
/// Turns of one page are alike, so a share is only as sure as if there were this many times fewer.
const TURNS_PER_PAGE: f64 = 8.0;

/// How much a percentile rose, as a share; 0 if chance could explain it.
fn sure_rise(comparison: &Comparison, percentile: &str) -> f64 {
    let found = &comparison.percentiles[percentile];
    found
        .difference
        .zip(found.a)
        .filter(|_| found.change == Change::Worse)
        .map_or(0.0, |(rise, a)| rise / a)
}

fn moved(comparison: &Comparison, percentile: &str) -> String {
    let [a, b] = [comparison.percentiles[percentile].a, comparison.percentiles[percentile].b]
        .map(Option::unwrap_or_default);
    format!("{percentile} went from {a:.0} to {b:.0}")
}

fn waits_moved(comparison: &Comparison) -> String {
    format!(
        "{} ms, {} ms and {} ms",
        moved(comparison, "p50"),
        moved(comparison, "p95"),
        moved(comparison, "p99")
    )
}

/// The phases add up to the mean wait. Without them, the median stands in for it.
fn extra_waiting_ms(comparison: &Comparison) -> f64 {
    let by_phases = comparison
        .phases
        .values()
        .map(|phase| phase.b.unwrap_or_default() - phase.a.unwrap_or_default())
        .sum::<f64>();
    let each = if by_phases == 0.0 {
        comparison.percentiles["p50"].difference.unwrap_or_default()
    } else {
        by_phases
    };
    each * comparison.b.measured as f64
}

pub async fn releases(study: &Study<'_>) -> Result<Vec<Finding>, Problem> {
    let span = Selection { from: study.before.from, ..study.period.clone() };
    let release = Dimension::Label(Label::Release);
    let (cuts, _) = equal_cuts(&span, 100);
    let first_of_period = cuts.partition_point(|cut| Some(*cut) <= study.period.from);
    let question = Question {
        by: vec![release.clone()],
        groups: Groups::Largest { offset: 0, limit: 50 },
        split: Split::Time(cuts),
        ..Question::new(span.clone(), Number::TtftMs)
    };
    let groups = study.store.summarize(&question).await?.groups.into_iter();
    let mut releases: Vec<_> = groups
        .filter_map(|mut group| {
            Some((group.parts.iter().position(|part| part.samples > 0)?, group.key.remove(0)?))
        })
        .collect();
    releases.sort();

    let mut findings = Vec::new();
    for pair in releases[releases.len().saturating_sub(LATEST_RELEASES)..].windows(2) {
        let [(old_began, old), (began, new)] = pair else { continue };
        if *began < first_of_period || began == old_began {
            continue;
        }
        let filters = [old, new].map(|name| Filter {
            dimension: release.clone(),
            values: vec![Some(name.clone())],
            negated: false,
        });
        let [a, b] = filters.clone().map(|filter| Selection {
            filters: [&span.filters[..], &[filter]].concat(),
            ..span.clone()
        });
        let comparison = study.compare(Number::TtftMs, [&a, &b], &["country"]).await?;
        let rose = |rate: &str| {
            let rate = &comparison.rates[rate];
            rate.change == Change::Worse && rate.difference >= Some(NOTABLE_FAILURE_RISE)
        };
        let is_slower = sure_rise(&comparison, "p50") >= NOTABLE_RISE
            || sure_rise(&comparison, "p95") >= NOTABLE_TAIL_RISE;
        if is_slower || rose("errors") || rose("abandoned") {
            let sentence = format!(
                "Release {new} {} than {old}.",
                if is_slower { "is slower" } else { "loses more turns" }
            );
            let lost = |rates: [Option<f64>; 2]| 100.0 * rates.into_iter().flatten().sum::<f64>();
            let [errors, abandoned] = ["errors", "abandoned"].map(|rate| &comparison.rates[rate]);
            let evidence = format!(
                "With the same mix of countries, {}; errors and abandoned turns from {:.1}% to {:.1}%.",
                waits_moved(&comparison),
                lost([errors.a, abandoned.a]),
                lost([errors.b, abandoned.b]),
            );
            let [a, b] = filters.map(|filter| filter.to_string());
            let link = study.link(
                &span,
                &[
                    ("view", "compare"),
                    ("metric", "ttft_ms"),
                    ("a", &a),
                    ("b", &b),
                    ("hold", "country"),
                ],
            );
            findings.push(Finding::new(
                "release",
                extra_waiting_ms(&comparison),
                sentence,
                evidence,
                link,
            ));
        }
    }
    Ok(findings)
}

/// Prompt size and cache hits are held equal, since they have findings of their own.
pub async fn saturation(study: &Study<'_>) -> Result<Option<Finding>, Problem> {
    let hold = ["model", "prompt_size", "cache"];
    let comparison = study.compare(Number::TtftMs, [&study.before, &study.after], &hold).await?;
    let [median, high, highest] =
        ["p50", "p95", "p99"].map(|percentile| sure_rise(&comparison, percentile));
    let (kind, sentence) = if median >= 2.0 * NOTABLE_RISE && high >= NOTABLE_RISE {
        ("capacity", "Everyone waits longer than before, which points to too little capacity.")
    } else if highest >= NOTABLE_TAIL_RISE && median < 2.0 * NOTABLE_RISE {
        (
            "queueing",
            "The slowest turns got much slower while the typical one barely moved, which points to queueing at busy times.",
        )
    } else {
        return Ok(None);
    };
    let evidence =
        format!("For the same models, prompt sizes and cache hits, {}.", waits_moved(&comparison));
    let link = if kind == "queueing" {
        study.link(&study.after, &[("view", "load")])
    } else {
        study.link_to_change(Number::TtftMs, &hold)
    };
    Ok(Some(Finding::new(kind, extra_waiting_ms(&comparison), sentence.into(), evidence, link)))
}

struct Hits {
    turns: f64,
    share: f64,
    /// How much longer a miss waits than a hit.
    miss_cost_ms: f64,
}

async fn hits(study: &Study<'_>, period: &Selection) -> Result<Option<Hits>, Problem> {
    let groups = study.by(period, "cache").await?;
    let of = |is_hit: bool| {
        let alike = groups
            .iter()
            .filter(|(cache, _)| cache.as_ref().is_some_and(|cache| (cache != "miss") == is_hit));
        let (turns, waited) = alike.fold((0.0, 0.0), |sum, (_, turns)| {
            (sum.0 + turns.count(), sum.1 + turns.count() * turns.mean_wait())
        });
        (turns, waited / f64::max(turns, 1.0))
    };
    let ((hits, hit_wait), (misses, miss_wait)) = (of(true), of(false));
    let turns = hits + misses;
    Ok((turns > 0.0).then(|| Hits {
        turns,
        share: hits / turns,
        miss_cost_ms: miss_wait - hit_wait,
    }))
}

pub async fn cache_hits(study: &Study<'_>) -> Result<Option<Finding>, Problem> {
    let Some((before, after)) =
        hits(study, &study.before).await?.zip(hits(study, &study.after).await?)
    else {
        return Ok(None);
    };
    let bounds =
        |hits: &Hits| Confidence::USUAL.around_share(hits.share, hits.turns / TURNS_PER_PAGE);
    let fall = before.share - after.share;
    Ok((fall >= NOTABLE_CACHE_FALL && bounds(&after).1 < bounds(&before).0).then(|| {
        let sentence = format!(
            "Cache hits fell from {:.0}% to {:.0}% of turns.",
            100.0 * before.share,
            100.0 * after.share
        );
        let cost = if after.share > 0.0 { after.miss_cost_ms } else { before.miss_cost_ms };
        let evidence = format!("A miss waits {cost:.0} ms longer than a hit, on average.");
        let link = study.link(&study.after, &[("view", "breakdowns"), ("by", "cache")]);
        Finding::new("cache", fall * after.turns * cost, sentence, evidence, link)
    }))
}

pub async fn prompts(study: &Study<'_>) -> Result<Option<Finding>, Problem> {
    let comparison = study.compare(Number::InputTokens, [&study.before, &study.after], &[]).await?;
    let rise = sure_rise(&comparison, "p50");
    if rise < NOTABLE_TAIL_RISE {
        return Ok(None);
    }
    let per_token = ms_per_token(&study.by(&study.after, "prompt_size").await?).max(0.0);
    let extra_tokens =
        comparison.percentiles["p50"].difference.unwrap_or_default() * comparison.b.measured as f64;
    Ok(Some(Finding::new(
        "prompts",
        extra_tokens * per_token,
        format!("The typical prompt has grown by {:.0}%.", 100.0 * rise),
        format!(
            "{} input tokens, and each 1,000 go with about {:.0} ms more waiting.",
            moved(&comparison, "p50"),
            1_000.0 * per_token
        ),
        study.link(&study.after, &[("view", "breakdowns"), ("by", "prompt_size")]),
    )))
}

/// The least-squares slope through the bands' means, each weighted by its turns.
fn ms_per_token(bands: &[(Option<String>, Turns)]) -> f64 {
    let points = Vec::from_iter(bands.iter().filter_map(|(_, turns)| {
        Some((turns.count(), turns.mean(Number::InputTokens)?, turns.mean_wait()))
    }));
    let sum = |term: &dyn Fn(f64, f64) -> f64| {
        points.iter().map(|&(weight, x, y)| weight * term(x, y)).sum::<f64>()
    };
    let centre = sum(&|x, _| x) / sum(&|_, _| 1.0);
    if points.len() < 2 {
        0.0
    } else {
        sum(&|x, y| (x - centre) * y) / sum(&|x, _| (x - centre).powi(2))
    }
}
