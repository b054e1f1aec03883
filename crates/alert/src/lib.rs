//! Objectives, release targets and alert rules: how they are typed and judged, and when an alert
//! fires or ends. Nothing here does I/O or reads a clock.

mod burn;
mod condition;
mod inequality;
mod measure;
mod objective;
mod reading;
mod rule;
mod target;
mod terms;
mod usual;
mod watch;

pub use burn::SHORT_WINDOWS;
pub use condition::Condition;
pub use measure::{Measure, Turns};
pub use objective::Objective;
pub use rule::{DEFAULT_MIN_COUNT, Period, Rule, read_length};
pub use target::{Outcome, Target};
pub use terms::Terms;
pub use watch::{Step, Watch};
