//! Countries that pay for their distance.

use ttft_api::{Comparison, Verdict};
use ttft_sample::Number::{ConnectMs, DnsMs, TlsMs, TransitMs};
use ttft_sample::countries::country_name;
use ttft_sample::{Filter, Label, Number};
use ttft_stats::range;

use super::finding::Found;
use super::study::{Study, Turns};
use crate::error::Error;
use crate::report::LIKE_TURNS;
use crate::words::{NOTABLE_MS, duration};

const FEWEST_TURNS: f64 = 50.0;
const MOST_FINDINGS: usize = 2;
const HANDSHAKES: [Number; 3] = [DnsMs, ConnectMs, TlsMs];

fn network(turns: &Turns) -> f64 {
    HANDSHAKES.into_iter().chain([TransitMs]).map(|phase| turns.mean(phase)).sum()
}

/// Each is compared with like turns of the best-placed country.
pub async fn far_countries(study: &Study<'_>) -> Result<Vec<Found>, Error> {
    let groups = study.by(&study.period, Label::Country).await?.into_iter();
    let countries = groups.filter_map(|(code, turns)| Some((code?, turns)));
    let mut countries =
        Vec::from_iter(countries.filter(|(_, turns)| turns.count() >= FEWEST_TURNS));
    let nearest = countries.iter().min_by(|a, b| network(&a.1).total_cmp(&network(&b.1)));
    let Some((nearest, least)) = nearest.map(|(code, turns)| (code.clone(), network(turns))) else {
        return Ok(Vec::new());
    };
    let lost_ms = |turns: &Turns| (network(turns) - least) * turns.count();
    countries.retain(|(_, turns)| network(turns) - least >= NOTABLE_MS);
    countries.sort_by(|a, b| lost_ms(&b.1).total_cmp(&lost_ms(&a.1)));

    let mut findings = Vec::new();
    for (code, turns) in countries.iter().take(MOST_FINDINGS) {
        let filters =
            [&nearest, code].map(|it| Filter::among(Label::Country.into(), vec![Some(it.clone())]));
        let [a, b] = filters.clone().map(|filter| study.period.and([filter]));
        let comparison = study.compare([&a, &b], &LIKE_TURNS).await?;
        let names = [&nearest, code].map(|code| country_name(code).to_string());
        let Some((extra, sentence, evidence)) = describe(&comparison, names) else { continue };
        let ([a, b], hold) = (filters.map(|filter| filter.to_string()), comparison.hold.join(","));
        let link = study
            .link(&study.period, &[("view", "compare"), ("a", &a), ("b", &b), ("hold", &hold)]);
        findings.push(Found::new("distance", extra * turns.count(), sentence, evidence, link));
    }
    Ok(findings)
}

/// The extra milliseconds of a turn, the sentence and the evidence. A mean alone may be one page's doing.
fn describe(
    comparison: &Comparison,
    [nearest, name]: [String; 2],
) -> Option<(f64, String, String)> {
    let in_handshakes =
        HANDSHAKES.iter().filter_map(|phase| comparison.phases[phase.name()].difference);
    let handshakes = in_handshakes.sum::<f64>().max(0.0);
    let transit = comparison.parts[TransitMs.name()].difference.map(|ms| ms.max(0.0));
    let extra = transit.unwrap_or_default() + handshakes;
    if comparison.verdict != Verdict::Slower
        || transit.unwrap_or_default().max(handshakes) < NOTABLE_MS
    {
        return None;
    }
    let has_handshakes = handshakes > 0.0;
    let handshakes = format!("{} more on DNS, connecting and TLS", duration(handshakes));
    let also = if has_handshakes { format!(" and {handshakes}") } else { String::new() };
    Some(match transit.map(duration) {
        Some(transit) => (
            extra,
            format!("Serving {name} from nearby could save {} a turn.", range(&transit, &duration(extra))),
            format!("Against like turns from {nearest}, its turns spend {transit} more in transit{also}."),
        ),
        None => (
            extra,
            format!("Turns from {name} spend {handshakes} than like turns from {nearest}."),
            "How much of the wait itself is distance cannot be told without transit_ms, for which the server must send Server-Timing: headers.".into(),
        ),
    })
}
