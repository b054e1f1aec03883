//! What `/metrics` shows. The labels of the collector's own counters are sites and fixed words only.

mod families;
mod podium;
mod registration;
mod traces;
mod turns;

use prometheus::core::Collector;
use prometheus::proto::Metric;
use prometheus::{IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts, Registry, TextEncoder};

use self::registration::register;
pub use self::traces::TraceCounts;

pub struct Metrics {
    registry: Registry,
    pub accepted: IntCounterVec,
    pub duplicates: IntCounterVec,
    pub dropped: IntCounterVec,
    pub waiting: IntGauge,
    pub ready: IntGauge,
    pub failed_checks: IntCounter,
    pub failed_attempts: IntCounter,
    pub traces: TraceCounts,
    pub turns: turns::Turns,
}

impl Metrics {
    pub fn new() -> Self {
        let registry = Registry::new();
        let counter = |name, help, labels| {
            register(&registry, IntCounterVec::new(Opts::new(name, help), labels))
        };
        let gauge = |name, help| register(&registry, IntGauge::new(name, help));
        let total = |name, help| register(&registry, IntCounter::new(name, help));
        Self {
            accepted: counter(
                "ttft_samples_accepted_total",
                "Samples stored from beacons.",
                &["site"],
            ),
            duplicates: counter(
                "ttft_samples_duplicate_total",
                "Samples that were already stored.",
                &["site"],
            ),
            dropped: counter(
                "ttft_samples_dropped_total",
                "Samples or whole requests refused.",
                &["site", "reason"],
            ),
            waiting: gauge("ttft_samples_waiting", "Samples waiting for a commit."),
            ready: gauge("ttft_database_ready", "1 if the database takes writes."),
            failed_checks: total("ttft_alert_checks_failed_total", "Checks of a rule that failed."),
            failed_attempts: total(
                "ttft_alert_attempts_failed_total",
                "Attempts to deliver a notice that failed.",
            ),
            traces: TraceCounts::new(&registry),
            turns: turns::Turns::new(&registry),
            registry,
        }
    }

    /// `may_see` is asked with each series' site. `waiting_now` is by site, and of all collectors.
    pub fn render(
        &self,
        may_see: impl Fn(Option<&str>) -> bool,
        waiting_now: &[(String, i64)],
    ) -> String {
        let help =
            "Turns that have waited ten seconds or more for their answer, on all collectors.";
        let gauge = IntGaugeVec::new(Opts::new("ttft_turns_waiting_now", help), &["site"]);
        let gauge = gauge.expect("the name is valid");
        waiting_now.iter().for_each(|(site, turns)| gauge.with_label_values(&[site]).set(*turns));
        let mut families = [self.registry.gather(), gauge.collect()].concat();
        let is_shown = |series: &Metric| {
            let site = series.get_label().iter().find(|label| label.name() == "site");
            may_see(site.map(|label| label.value()))
        };
        families.iter_mut().for_each(|family| family.mut_metric().retain(is_shown));
        families.retain(|family| !family.get_metric().is_empty());
        TextEncoder::new().encode_to_string(&families).expect("no family is empty")
    }
}
