//! What is wrong all through the period, whether or not it is new.

use ttft_sample::Number;

use super::finding::Found;
use super::study::Study;
use crate::error::Error;

const DOMINANT_SHARE: f64 = 0.3;
const NOTABLE_MS: f64 = 100.0;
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
        let (mean, wait) = (total.spread_mean(phase), total.mean_wait());
        (mean >= NOTABLE_MS && mean >= DOMINANT_SHARE * wait).then(|| {
            let sentence = format!("{name} takes {:.0}% of the wait.", 100.0 * mean / wait);
            let evidence =
                format!("It averages {mean:.0} ms of {wait:.0} ms, over {} turns.", total.count());
            let link = study.link(
                &study.period,
                &[("view", "breakdowns"), ("metric", phase.name()), ("by", by)],
            );
            Found::new(kind, mean * total.count(), sentence, evidence, link)
        })
    });
    findings.collect()
}

pub async fn buffering(study: &Study<'_>) -> Result<Option<Found>, Error> {
    let groups = study.by(&study.period, "buffered").await?;
    let group = |flag: &str| {
        groups
            .iter()
            .find(|(buffered, _)| buffered.as_deref() == Some(flag))
            .map(|(_, turns)| turns)
    };
    let Some(buffered) =
        group("true").filter(|turns| turns.count() >= NOTABLE_BUFFERED_SHARE * study.total.count())
    else {
        return Ok(None);
    };
    let (usual, against) = match group("false") {
        Some(streamed) => (Some(streamed.mean_wait()), "for replies that stream"),
        None => (buffered.mean(Number::FirstByteMs), "until the response starts"),
    };
    let against =
        usual.map(|usual| format!(", against {usual:.0} ms {against}")).unwrap_or_default();
    Ok(Some(Found::new(
        "buffered",
        usual.map_or(0.0, |usual| buffered.mean_wait() - usual) * buffered.count(),
        format!(
            "{:.0}% of replies arrive in one lump, so a proxy or compression is holding them back.",
            100.0 * buffered.count() / study.total.count()
        ),
        format!("They wait {:.0} ms on average{against}.", buffered.mean_wait()),
        study.link(&study.period, &[("view", "breakdowns"), ("by", "buffered")]),
    )))
}

/// A browser names the protocol of every response whose timings it may show. Sockets have no response.
pub async fn hidden_timings(study: &Study<'_>) -> Result<Option<Found>, Error> {
    let groups = study.by(&study.period, "protocol").await?;
    let hidden = groups
        .iter()
        .find(|(protocol, _)| protocol.is_none())
        .map_or(0.0, |(_, turns)| turns.with(Number::FirstByteMs));
    let share = hidden / study.total.count();
    Ok((share >= 0.5).then(|| {
        let sentence = "Browsers are hiding the network's timings. Send Timing-Allow-Origin from the chat endpoint.".into();
        let evidence = format!("{:.0}% of turns show no DNS, connect, TLS or server times; that time is counted as waiting.", 100.0 * share);
        Found::new("timing_hidden", 0.0, sentence, evidence, study.link(&study.period, &[("view", "settings")]))
    }))
}
