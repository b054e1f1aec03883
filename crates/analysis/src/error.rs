use ttft_question::Unanswered;
use ttft_sample::Invalid;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error(transparent)]
    Unanswered(#[from] Unanswered),
}
