//! Alert rules, the alerts that they raised, and the notices to send. All their state is here, so
//! any collector can take the next piece of work, and a restart forgets nothing.

mod checks;
mod history;
mod notices;
mod rules;

pub use checks::{Change, Check};
pub use notices::DueNotice;
pub use rules::MOST_RULES;
