//! Sends each stored turn to an OpenTelemetry receiver, as spans.

mod attributes;
mod queue;
mod receiver;
mod spans;
mod variables;

pub use queue::Traces;
pub use receiver::Receiver;
