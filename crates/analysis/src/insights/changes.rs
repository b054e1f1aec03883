//! What got worse in the period. The evidence is the comparison that the link opens.

use jiff::tz::TimeZone;
use ttft_api::{Comparison, Difference, PhaseMeans};
use ttft_explain::Effect;
use ttft_question::{Question, Selection};
use ttft_sample::{Dimension, Label, Number};

use super::finding::Found;
use super::study::Study;
use crate::error::Error;
use crate::explain::{Contrast, Event, Events};
use crate::words::{duration, percent, phase_name};

pub async fn changes(study: &Study<'_>, zone: &TimeZone) -> Result<Vec<Found>, Error> {
    let mut findings = Vec::new();
    for event in Events::within(study.site, &study.period, study.metric).await?.events {
        let (contrast, effect) = (event.contrast(), event.cause.effect);
        let comparison = study.compare([&contrast.before, &contrast.after], &[]).await?;
        let own = match effect {
            Effect::Slower { phase, .. } => phase.and_then(|phase| phase_moved(&comparison, phase)),
            Effect::Failing { .. } => losses_moved(&comparison, study.metric),
            Effect::Mix { .. } => share_moved(study, &contrast, &comparison).await?,
        };
        let against = if event.cause.rollout.is_none() && event.cause.knows_the_hour {
            "the same hours before"
        } else {
            "the turns before"
        };
        let evidence = format!(
            "{}, against {against}, {}.{}{}",
            event.when(zone),
            waits_moved(&comparison),
            own.unwrap_or_default(),
            event.caveats()
        );
        let found = Found::new(
            kind_of(&event),
            event.cause.cost_ms,
            event.headline(),
            evidence,
            event.link(study.site),
        );
        findings.push(Found { loses_turns: matches!(effect, Effect::Failing { .. }), ..found });
    }
    Ok(findings)
}

fn kind_of(event: &Event) -> &'static str {
    let rolled_out = event.cause.rollout.as_ref().map(|rollout| &rollout.dimension);
    match (event.cause.effect, event.cause.effect.phase()) {
        _ if matches!(
            rolled_out,
            Some(Dimension::Label(Label::Release | Label::BackendRelease))
        ) =>
        {
            "release"
        }
        _ if event.is_fewer_cache_hits() => "cache",
        _ if event.mixed() == Some(&Dimension::PromptSize) => "prompts",
        (Effect::Mix { .. }, _) => "mix",
        (Effect::Failing { .. }, _) => "failing",
        (_, Some(Number::QueueMs)) => "queueing",
        (_, None | Some(Number::WaitMs | Number::PrefillMs)) if event.cause.filters.is_empty() => {
            "capacity"
        }
        _ => "slower",
    }
}

fn from_to(a: Option<f64>, b: Option<f64>, spell: fn(f64) -> String) -> Option<String> {
    Some(match [a?, b?].map(spell) {
        [a, b] if a == b => format!("stayed at {a}"),
        [a, b] => format!("went from {a} to {b}"),
    })
}

fn waits_moved(comparison: &Comparison) -> String {
    let moved = |name: &str| {
        from_to(comparison.percentiles[name].a, comparison.percentiles[name].b, duration)
    };
    match moved("p50").zip(moved("p95")) {
        Some((p50, p95)) => format!("p50 {p50} and p95 {p95}"),
        None => "there are no waits to compare".into(),
    }
}

fn phase_moved(comparison: &Comparison, phase: Number) -> Option<String> {
    let &PhaseMeans { a, b, .. } =
        comparison.phases.get(phase.name()).or(comparison.parts.get(phase.name()))?;
    Some(format!(" On average, {} {}.", phase_name(phase), from_to(a, b, duration)?))
}

fn losses_moved(comparison: &Comparison, metric: Number) -> Option<String> {
    let rates = &comparison.rates;
    let moved = |rate: &Difference| from_to(rate.a, rate.b, percent);
    let given_up = if metric.awaits_answer() { &rates.unanswered } else { &rates.abandoned };
    Some(format!(" Errors {}, and turns given up {}.", moved(&rates.errors)?, moved(given_up)?))
}

async fn share_moved(
    study: &Study<'_>,
    contrast: &Contrast,
    comparison: &Comparison,
) -> Result<Option<String>, Error> {
    let share = async |all: &Selection, samples: u64| {
        let summary =
            study.site.ask(&Question::new(all.and(contrast.share.clone()), study.metric)).await?;
        Ok::<_, Error>((samples > 0).then(|| summary.total.whole.samples as f64 / samples as f64))
    };
    let (a, b) = (
        share(&contrast.before, comparison.a.samples).await?,
        share(&contrast.after, comparison.b.samples).await?,
    );
    Ok(from_to(a, b, percent).map(|moved| format!(" Their share of the turns {moved}.")))
}
