use ttft_api::Finding;

/// A finding, with what it is ranked by.
pub struct Found {
    pub finding: Finding,
    /// That is worse than any wait, though no time is counted for it.
    pub loses_turns: bool,
}

impl Found {
    pub fn new(kind: &str, lost_ms: f64, sentence: String, evidence: String, link: String) -> Self {
        let seconds_lost = (lost_ms / 1_000.0).round() as u64;
        let finding = Finding { kind: kind.into(), sentence, evidence, seconds_lost, link };
        Self { finding, loses_turns: false }
    }
}
