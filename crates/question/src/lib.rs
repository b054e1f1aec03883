//! What is asked of a store of samples: a summary of groups, or a draw of single turns. Nothing here
//! knows how either is answered.

mod blocking;
mod draw;
mod question;
mod selection;
mod summarize;
mod summary;

pub use blocking::off_the_runtime;
pub use draw::{Draw, Drawn, Lots, Texts};
pub use question::{EXACT_UP_TO, Groups, Key, MOST_TALLIES, Question, Split};
pub use selection::{Selection, SiteId};
pub use summarize::{Answering, Summarize, Unanswered};
pub use summary::{Group, History, Sum, Summary, Tally};
