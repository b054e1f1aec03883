//! What to simulate.

use jiff::{SignedDuration, Timestamp};

use crate::Traffic;

#[derive(Clone, Debug)]
pub struct Scenario {
    pub seed: u64,
    pub samples: u64,
    pub days: u32,
    /// The last sample is just before this.
    pub end: Timestamp,
    /// In order, each with the share of the period that is over when it sets in. The first's is 0.
    pub stages: Vec<(f64, Conditions)>,
}

/// The state of the app at one time. The default is a healthy one.
#[derive(Clone, Debug)]
pub struct Conditions {
    pub release: &'static str,
    pub backend_release: &'static str,
    /// Requests in flight on a backend in the busiest hour, on average.
    pub peak_inflight: f64,
    /// Requests past this many in flight have to queue.
    pub knee: f64,
    /// For each request past the knee.
    pub queue_ms_each: f64,
    /// Multiplies all the time that the model takes.
    pub slowness: f64,
    /// Multiplies round trips to the backend.
    pub distance: f64,
    /// The median of a page's first prompt.
    pub prompt_tokens: f64,
    /// The share of turns whose prompt's start is cached.
    pub prefix_hits: f64,
    /// The share of turns that are answered whole from a cache.
    pub semantic_hits: f64,
    /// The median on the route that retrieves.
    pub retrieval_ms: f64,
    /// The share of pages whose model has tools.
    pub agent_share: f64,
    /// The median of the commonest tool.
    pub tool_ms: f64,
    /// The fall in the chance of another message for each doubling of the wait for the final answer.
    pub deterrence: f64,
    /// The median on a desktop.
    pub render_ms: f64,
    pub error_share: f64,
    /// The share of turns that never get a token, so that the user gives up.
    pub hanging_share: f64,
    /// The median wait that users put up with.
    pub patience_ms: f64,
    /// The share of replies that a proxy holds back until they are whole.
    pub buffered_share: f64,
    /// Without it, browsers hide the network's phases and `Server-Timing`.
    pub timing_allowed: bool,
    /// Whether the server tells of its queue, its prefill and the like.
    pub server_timing: bool,
    pub sample_rate: f64,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            release: "2.3.0",
            backend_release: "r41",
            peak_inflight: 12.0,
            knee: 32.0,
            queue_ms_each: 45.0,
            slowness: 1.0,
            distance: 0.25,
            prompt_tokens: 900.0,
            prefix_hits: 0.5,
            semantic_hits: 0.04,
            retrieval_ms: 90.0,
            agent_share: 0.2,
            tool_ms: 150.0,
            deterrence: 0.0,
            render_ms: 14.0,
            error_share: 0.006,
            hanging_share: 0.002,
            patience_ms: 9_000.0,
            buffered_share: 0.0,
            timing_allowed: true,
            server_timing: true,
            sample_rate: 1.0,
        }
    }
}

impl Scenario {
    /// An app near all its users, with capacity to spare, in which nothing changes. It ends now.
    pub fn healthy(samples: u64, days: u32) -> Self {
        let stages = vec![(0.0, Conditions::default())];
        Self { seed: 1, samples, days, end: Timestamp::now(), stages }
    }

    /// An app with something to find: far users, queues, slow tools, and a release that regresses.
    pub fn new(samples: u64, days: u32) -> Self {
        let mut scenario = Self::healthy(samples, days);
        scenario.change_after(0.0, |start| (start.distance, start.peak_inflight) = (1.0, 34.0));
        scenario.change_after(0.0, |start| (start.tool_ms, start.deterrence) = (2_500.0, 0.04));
        scenario.change_after(0.35, |harmless| harmless.release = "2.4.0");
        scenario.change_after(0.75, |regressed| {
            (regressed.release, regressed.backend_release) = ("2.5.0", "r42");
            (regressed.prefix_hits, regressed.retrieval_ms) = (0.2, 260.0);
        });
        scenario
    }

    /// Changes the conditions from the moment when this share of the period is over, to its end.
    pub fn change_after(&mut self, share: f64, change: impl Fn(&mut Conditions)) {
        let at = self.stages.partition_point(|(start, _)| *start < share);
        if self.stages.get(at).is_none_or(|(start, _)| *start > share) {
            self.stages.insert(at, (share, self.conditions_at(share).clone()));
        }
        self.stages[at..].iter_mut().for_each(|(_, conditions)| change(conditions));
    }

    pub(crate) fn conditions_at(&self, share: f64) -> &Conditions {
        &self.stages[self.stages.partition_point(|(start, _)| *start <= share).max(1) - 1].1
    }

    pub fn start(&self) -> Timestamp {
        self.end - SignedDuration::from_hours(24 * i64::from(self.days))
    }

    /// In order of time. The same scenario always gives the same samples.
    pub fn samples(&self) -> Traffic {
        Traffic::new(self.clone())
    }
}
