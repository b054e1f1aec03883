//! What became of the turns that were to be sent as traces.

use prometheus::{IntCounter, IntCounterVec, Opts, Registry};

use super::registration::register;

#[derive(Clone)]
pub struct TraceCounts {
    pub sent: IntCounter,
    pub without_room: IntCounter,
    pub failed: IntCounter,
    pub refused_spans: IntCounter,
}

impl TraceCounts {
    pub(super) fn new(registry: &Registry) -> Self {
        let total = |name, help| register(registry, IntCounter::new(name, help));
        let dropped = Opts::new("ttft_traces_dropped_total", "Stored turns not sent as traces.");
        let dropped = register(registry, IntCounterVec::new(dropped, &["reason"]));
        Self {
            sent: total("ttft_traces_sent_total", "Turns that the receiver of traces took."),
            without_room: dropped.with_label_values(&["queue_full"]),
            failed: dropped.with_label_values(&["failed"]),
            refused_spans: total(
                "ttft_traces_refused_spans_total",
                "Spans of those turns that the receiver says it did not keep.",
            ),
        }
    }
}
