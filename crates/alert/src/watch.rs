//! When an alert fires and when it ends. It takes proof to fire and a calm spell to resolve, so a
//! value that hovers at its limit does neither again and again.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use ttft_api::{Reason, Standing};

const CALM_FOR: SignedDuration = SignedDuration::from_mins(10);
/// Longer than a night, when a small country has nothing to judge.
const UNJUDGED_FOR: SignedDuration = SignedDuration::from_hours(24);

/// What is remembered of an alert while it fires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Watch {
    last_past_limit: Timestamp,
    calm_since: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Fire(Watch),
    GoOn(Watch),
    Resolve(Reason),
}

impl Step {
    /// `None` if the group is quiet and stays so.
    pub fn after(firing: Option<Watch>, standing: Standing, now: Timestamp) -> Option<Self> {
        let past_limit = Watch { last_past_limit: now, calm_since: None };
        let Some(watch) = firing else {
            return (standing == Standing::Breached).then_some(Self::Fire(past_limit));
        };
        let calm_since = watch.calm_since.unwrap_or(now);
        Some(match standing {
            Standing::Breached | Standing::Borderline => Self::GoOn(past_limit),
            Standing::Within if now >= calm_since + CALM_FOR => Self::Resolve(Reason::Recovered),
            Standing::Within => Self::GoOn(Watch { calm_since: Some(calm_since), ..watch }),
            Standing::TooFew if now >= watch.last_past_limit + UNJUDGED_FOR => {
                Self::Resolve(Reason::TooFew)
            }
            Standing::TooFew => Self::GoOn(watch),
        })
    }
}
