//! Checks the rules, and tells the operator's destinations what changed.

mod alerter;
mod check;
mod destination;
mod flood;
mod forms;
mod message;
mod send;
mod signature;
mod weekly;

pub use alerter::{AlertConfig, Alerter, log_unless_outage};
pub use check::check_next;
pub use destination::Destination;
pub use message::Message;
pub use send::{remind, resolve_incidents, send_next};
pub use signature::SigningKey;
pub use weekly::{send_summaries, summary_of};
