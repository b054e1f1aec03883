//! How a turn can go.

use crate::Time;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Ok,
    /// The app gives no reason when it fails a turn.
    Error(Option<ErrorKind>),
    /// The user stopped it or went away.
    Left,
    /// Whatever was said of it might be wrong.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    Network,
    Timeout,
    Status,
    Stream,
    Truncated,
    Empty,
}

impl ErrorKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Network => "network",
            Self::Timeout => "timeout",
            Self::Status => "status",
            Self::Stream => "stream",
            Self::Truncated => "truncated",
            Self::Empty => "empty",
        }
    }
}

#[derive(Clone, Copy)]
pub struct End {
    pub at: Time,
    pub outcome: Outcome,
    /// Only the page's silence says so.
    pub is_by_silence: bool,
}

impl End {
    pub fn new(at: Time, outcome: Outcome) -> Self {
        Self { at, outcome, is_by_silence: false }
    }

    pub fn error(at: Time, kind: ErrorKind) -> Self {
        Self::new(at, Outcome::Error(Some(kind)))
    }
}
