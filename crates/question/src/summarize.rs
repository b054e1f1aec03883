//! All that analysis knows of a store.

use std::pin::Pin;

use ttft_sample::Sample;

use crate::{Draw, Drawn, Question, SiteId, Summary};

pub trait Summarize: Sync {
    fn answer<'a>(&'a self, question: &'a Question) -> Answering<'a, Summary>;

    fn draw<'a>(&'a self, draw: &'a Draw) -> Answering<'a, Drawn>;

    /// Waits until one more explanation or backtest fits in memory. Dropping the answer gives the room back.
    fn room_to_explain(&self) -> Answering<'_, Box<dyn Send>>;

    /// The open turns that are waiting for an answer now, each as it was last heard of.
    fn waiting_turns(&self, site: SiteId) -> Answering<'_, Vec<Sample>>;
}

pub type Answering<'a, T> = Pin<Box<dyn Future<Output = Result<T, Unanswered>> + Send + 'a>>;

#[derive(Debug, thiserror::Error)]
pub enum Unanswered {
    /// Trying again later can work.
    #[error("{0}")]
    Unavailable(String),
    /// Likewise, and the cause is one that any caller may be told.
    #[error("{0}")]
    Strained(String),
    /// Asking for less can work.
    #[error("{0}")]
    TooLarge(String),
    /// What is stored is at fault, and the message says what to do.
    #[error("{0}")]
    Unreadable(String),
    #[error("{0}")]
    Failed(String),
}
