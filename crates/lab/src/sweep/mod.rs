//! Steps of rising load against an OpenAI-compatible server.

mod figures;
mod knee;
mod load;
mod pool;
mod step;
mod tier;
mod warnings;

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
pub use figures::{Figures, METRICS, percentiles_of};
pub use load::{Load, MOST_IN_FLIGHT};
use serde::Serialize;
use serde_json::{Map, Value};
pub use tier::Tier;
use ttft_sample::Objective;

use self::pool::Pool;
use self::step::{Attempt, Step};
use crate::prompts::Prompts;
use crate::{Failure, Target};

pub struct Sweep {
    pub target: Target,
    /// Every field of the request but `messages`.
    pub fields: Map<String, Value>,
    pub prompts: Prompts,
    /// Ascending.
    pub loads: Vec<Load>,
    /// Measured in each step.
    pub requests: usize,
    /// Sent in each step before those. By default, as many as it takes to bring the load up.
    pub warmup: Option<usize>,
    pub objectives: Vec<Objective>,
}

/// Why a sweep ended before its last step did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Interrupted,
    MaxTime,
    /// Every request of a step failed, so more load could only do harm.
    Errors,
}

#[derive(Default, Serialize)]
pub struct Findings {
    pub tiers: Vec<Tier>,
    /// The load of the last step before the p95 of the first token rises clearly and stays up.
    #[serde(serialize_with = "load::as_amount")]
    pub knee: Option<Load>,
    pub stopped: Option<Stop>,
    pub warnings: Vec<String>,
}

pub enum Progress<'a> {
    /// So many of a step's requests have ended, warm-up included.
    Running {
        load: Load,
        ended: usize,
        total: usize,
    },
    Finished(&'a Tier),
}

impl Sweep {
    /// Fails only if the first request shows that none can work. At `stop`, returns what there is.
    pub async fn run(
        self,
        stop: impl Future<Output = Stop>,
        mut report: impl FnMut(Progress),
    ) -> Result<Findings, Failure> {
        let (sweep, mut stop, mut findings) = (Arc::new(self), pin!(stop), Findings::default());
        let mut opening = None;
        if sweep.warmup != Some(0) {
            tokio::select! {
                attempt = sweep.open() => opening = Some(attempt?),
                reason = &mut stop => findings.stopped = Some(reason),
            }
        }
        for &load in &sweep.loads {
            if findings.stopped.is_some() {
                break;
            }
            let mut step = Step::run(&sweep, load, stop.as_mut(), &mut report).await;
            step.warmup.extend(opening.take());
            let tier = Tier::of(load, &step, &sweep);
            let has_failed = tier.errors == tier.requests;
            findings.stopped = step.stopped.or(has_failed.then_some(Stop::Errors));
            if tier.requests > 0 {
                report(Progress::Finished(&tier));
                findings.tiers.push(tier);
            }
        }
        findings.knee = knee::find(&findings.tiers);
        findings.warnings = warnings::about(&findings, &sweep);
        Ok(findings)
    }

    /// How long the arrivals of open-loop steps take, however fast the server is.
    pub fn shortest_run(&self) -> Duration {
        let length = |&load: &Load| load.length(self.warmup_at(load) + self.requests);
        self.loads.iter().filter_map(length).sum()
    }

    /// One request alone, for which the server may have to load the model.
    async fn open(&self) -> Result<Attempt, Failure> {
        let body = self.body(&Prompts::default(), 0);
        let attempt = Attempt::of(Pool::default().send(&self.target, body, None).await, self);
        match attempt.failure {
            Some(failure) if failure.cause.is_lasting() => Err(failure),
            _ => Ok(attempt),
        }
    }

    fn body(&self, prompts: &Prompts, index: usize) -> Bytes {
        let mut fields = self.fields.clone();
        fields.insert("messages".into(), prompts.unique(index).into());
        Value::Object(fields).to_string().into()
    }

    fn warmup_at(&self, load: Load) -> usize {
        self.warmup.unwrap_or(load.amount().ceil() as usize)
    }
}
