//! Alert rules, the alerts that they raised, and the notices to send. All their state is here, so
//! any collector can take the next piece of work, and a restart forgets nothing.

mod checks;
mod history;
mod mutes;
mod notices;
mod rules;
mod summaries;

pub use checks::{Change, Check, Telling};
pub use mutes::MOST_MUTES;
pub use notices::DueNotice;
pub use rules::MOST_RULES;
pub use summaries::DueSummary;
