//! What is wrong all through the period, whether or not it is new.

use ttft_sample::{Dimension, Filter, Flag, Label, Number};

use super::finding::Found;
use super::study::{Study, Turns};
use crate::error::Error;
use crate::words::{NOTABLE_MS, count, duration, percent};

const DOMINANT_SHARE: f64 = 0.3;
const NOTABLE_BUFFERED_SHARE: f64 = 0.05;

pub fn dominant_phases(study: &Study<'_>) -> Vec<Found> {
    let total = &study.total;
    let suspects = [
        ("retrieval", Number::RetrievalMs, "Retrieval", "route"),
        ("rendering", Number::RenderMs, "Rendering in the browser", "device"),
    ];
    // Tools may run after any other wait has ended.
    let tools = ("tools", Number::ToolMs, "Running tools", "slowest_tool");
    let tools = (study.metric == Number::FinalAnswerMs).then_some(tools);
    let findings = suspects.into_iter().chain(tools).filter_map(|(kind, phase, name, by)| {
        let (mean, wait) = (total.mean(phase), total.mean_wait());
        // One frozen page can carry a mean.
        let holds_without = |fold: &Turns| {
            let time = total.sum(phase).total - fold.sum(phase).total;
            let waited = wait * total.count() - fold.mean_wait() * fold.count();
            time > NOTABLE_MS * (total.count() - fold.count()) && time >= DOMINANT_SHARE * waited
        };
        study.folds.iter().all(holds_without).then(|| {
            let sentence = format!("{name} takes {} of the wait.", percent(mean / wait));
            let (turns, [own, wait]) = (count(total.count() as u64), [mean, wait].map(duration));
            let evidence = format!("It averages {own} of {wait}, over {turns} turns.");
            let link = study.link(&study.period, &[("view", "breakdowns"), ("by", by)]);
            Found::new(kind, mean * total.count(), sentence, evidence, link)
        })
    });
    findings.collect()
}

fn group<'a>(groups: &'a [(Option<String>, Turns)], value: Option<&str>) -> Option<&'a Turns> {
    groups.iter().find(|(own, _)| own.as_deref() == value).map(|(_, turns)| turns)
}

pub async fn buffering(study: &Study<'_>) -> Result<Option<Found>, Error> {
    let groups = study.by(&study.period, Dimension::Flag(Flag::Buffered)).await?;
    let is_notable = |turns: &&Turns| turns.count() >= NOTABLE_BUFFERED_SHARE * study.total.count();
    let Some(buffered) = group(&groups, Some("true")).filter(is_notable) else { return Ok(None) };
    let streamed = group(&groups, Some("false")).filter(|turns| turns.count() > 0.0);
    let usual = streamed.map(Turns::mean_wait).or(buffered.sum(Number::FirstByteMs).mean());
    let against = streamed.and_then(Turns::median_wait).map(duration);
    let against = against.map(|wait| format!(", against {wait} for replies that stream"));
    Ok(Some(Found::new(
        "buffered",
        usual.map_or(0.0, |usual| buffered.mean_wait() - usual) * buffered.count(),
        format!(
            "{} of replies arrive in one lump, so a proxy or compression is holding them back.",
            percent(buffered.samples() as f64 / study.total.samples() as f64)
        ),
        format!(
            "Their p50 is {}{}.",
            duration(buffered.median_wait().unwrap_or_default()),
            against.unwrap_or_default()
        ),
        study.link(&study.period, &[("view", "breakdowns"), ("by", "buffered")]),
    )))
}

/// A browser names the protocol of every response whose timings it may show. Sockets have no response.
pub async fn hidden_timings(study: &Study<'_>) -> Result<Option<Found>, Error> {
    let responses = study.period.and([Filter::having(Number::FirstByteMs)]);
    let groups = study.by(&responses, Label::Protocol).await?;
    let hidden = group(&groups, None).filter(|turns| 2.0 * turns.count() >= study.total.count());
    Ok(hidden.map(|hidden| {
        let all: u64 = groups.iter().map(|(_, turns)| turns.samples()).sum();
        let sentence = "Browsers are hiding the network's timings. Send Timing-Allow-Origin from the chat endpoint.".into();
        let evidence = format!("{} of responses show no protocol, and so no DNS, connect, TLS or server times; that time is counted as waiting.", percent(hidden.samples() as f64 / all as f64));
        let link = study.link(&responses, &[("view", "breakdowns"), ("by", "protocol")]);
        Found::new("timing_hidden", 0.0, sentence, evidence, link)
    }))
}
