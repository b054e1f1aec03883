//! Waits that rose against the period before, though the requests are alike.

use super::finding::Found;
use super::rise::{NOTABLE_RISE, NOTABLE_TAIL_RISE, extra_waiting_ms, sure_rise, waits_moved};
use super::study::Study;
use crate::error::Error;

/// Prompt size and cache hits are held equal, since they have findings of their own.
pub async fn longer_waits(study: &Study<'_>) -> Result<Option<Found>, Error> {
    let hold = ["model", "prompt_size", "cache"];
    let comparison = study.compare(study.metric, [&study.before, &study.after], &hold).await?;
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
        study.link_to_change(study.metric, &hold)
    };
    Ok(Some(Found::new(kind, extra_waiting_ms(&comparison), sentence.into(), evidence, link)))
}
