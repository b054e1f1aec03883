//! Countries that pay for their distance.

use std::cmp::Reverse;

use ttft_sample::Number::{ConnectMs, DnsMs, TlsMs, TransitMs};
use ttft_sample::countries::country_name;

use super::finding::Found;
use super::study::{Study, Turns};
use crate::error::Error;

const FEWEST_TURNS: f64 = 50.0;
/// About what a person can notice.
const NOTABLE_MS: f64 = 100.0;
const MOST_FINDINGS: usize = 2;

fn handshakes(turns: &Turns) -> f64 {
    [DnsMs, ConnectMs, TlsMs].into_iter().map(|phase| turns.spread_mean(phase)).sum()
}

fn transit(turns: &Turns) -> Option<f64> {
    turns.mean(TransitMs).filter(|_| turns.with(TransitMs) >= FEWEST_TURNS)
}

pub async fn far_countries(study: &Study<'_>) -> Result<Vec<Found>, Error> {
    let groups = study.by(&study.period, "country").await?;
    let countries = Vec::from_iter(
        groups
            .iter()
            .filter_map(|(code, turns)| Some((country_name(code.as_ref()?), turns)))
            .filter(|(_, turns)| turns.count() >= FEWEST_TURNS),
    );
    let network = |turns: &Turns| transit(turns).unwrap_or_default() + handshakes(turns);
    let Some((nearest, best)) =
        countries.iter().min_by(|a, b| network(a.1).total_cmp(&network(b.1)))
    else {
        return Ok(Vec::new());
    };

    let mut findings = Vec::from_iter(countries.iter().filter_map(|(name, turns)| {
        let handshakes = (handshakes(turns) - handshakes(best)).max(0.0);
        let (extra, sentence, evidence) = match transit(turns).zip(transit(best)).map(|(own, best)| (own - best).max(0.0)) {
            Some(transit) if transit.max(handshakes) >= NOTABLE_MS => (
                transit + handshakes,
                format!("Serving {name} from nearby could save {transit:.0} to {:.0} ms a turn.", transit + handshakes),
                format!("Against {nearest}, its turns spend {transit:.0} ms more in transit and {handshakes:.0} ms more on DNS, connecting and TLS."),
            ),
            None if handshakes >= NOTABLE_MS => (
                handshakes,
                format!("Turns from {name} spend {handshakes:.0} ms more on DNS, connecting and TLS than those from {nearest}."),
                "How much of the wait itself is distance cannot be told without transit_ms, for which the server must send Server-Timing: headers.".into(),
            ),
            _ => return None,
        };
        let link = study.link(&study.period, &[("view", "regions"), ("by", "country")]);
        Some(Found::new("distance", extra * turns.count(), sentence, evidence, link))
    }));
    findings.sort_by_key(|found| Reverse(found.finding.seconds_lost));
    findings.truncate(MOST_FINDINGS);
    Ok(findings)
}
