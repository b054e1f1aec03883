//! How many people give up by each second of waiting, and how many go on to another message.

use serde::{Deserialize, Serialize};
use ttft_stats::Estimate;
use utoipa::ToSchema;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Patience {
    pub metric: String,
    pub simulated: bool,
    /// Turns in a visible tab that were served, failed or given up.
    pub turns: u64,
    pub abandoned: u64,
    /// Left before the wait ended: the abandoned, and those stopped in reasoning or a tool.
    pub gave_up: u64,
    /// Too few gave up to tell when people do.
    #[serde(default)]
    pub too_few: bool,
    /// The curve in words.
    #[serde(default)]
    pub summary: String,
    pub points: Vec<PatiencePoint>,
    pub next_message: NextMessage,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct PatiencePoint {
    pub seconds: u32,
    /// The share that would have given up by then, had none been served. Its value is null if it could be almost anything.
    pub given_up: Estimate,
    pub still_waiting: u64,
}

/// The chance of another message on the same page, by the `final_answer_ms` before it, for like
/// models and turn numbers. It is an association, and shows no cause.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct NextMessage {
    pub verdict: Association,
    /// The verdict in words.
    pub summary: String,
    /// The change in that chance for each doubling of the wait.
    pub per_doubling: Estimate,
    /// Empty if the samples cannot be paired.
    pub waits: Vec<AfterWait>,
}

/// What follows longer waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Association {
    FewerMessages,
    MoreMessages,
    CannotTell,
    TooFew,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct AfterWait {
    pub from_ms: f64,
    /// Not included. Null for the longest waits.
    pub to_ms: Option<f64>,
    pub turns: u64,
    pub chance: Estimate,
}
