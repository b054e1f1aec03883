//! The one question that is asked of a store of samples, and its answer. Neither knows how it is answered.

mod blocking;
mod question;
mod selection;
mod summarize;
mod summary;

pub use blocking::off_the_runtime;
pub use question::{EXACT_UP_TO, Groups, Key, MOST_TALLIES, Question, Split, Summed};
pub use selection::{Selection, SiteId};
pub use summarize::{Answering, Summarize, Unanswered};
pub use summary::{Group, Sum, Summary, Tally};
