//! All that analysis knows of a store.

use std::pin::Pin;

use crate::{Question, Summary};

pub trait Summarize: Sync {
    fn answer<'a>(&'a self, question: &'a Question) -> Answering<'a>;
}

pub type Answering<'a> = Pin<Box<dyn Future<Output = Result<Summary, Unanswered>> + Send + 'a>>;

#[derive(Debug, thiserror::Error)]
pub enum Unanswered {
    /// Trying again later can work.
    #[error("{0}")]
    Unavailable(String),
    /// Asking for less can work.
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    Failed(String),
}
