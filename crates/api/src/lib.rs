//! The requests and answers of the HTTP API. The collector and the CLI share them, and the OpenAPI
//! document and the dashboard's types are made from them.

mod access;
mod alerts;
mod backtest;
mod beacon;
mod budget;
mod compare;
mod explain;
mod insights;
mod load;
mod mutes;
mod names;
mod patience;
mod problem;
mod report;
mod rules;
mod samples;
mod selection;
mod sites;
mod status;
mod tags;
mod waiting;
mod weekly;

pub use access::*;
pub use alerts::*;
pub use backtest::*;
pub use beacon::*;
pub use budget::*;
pub use compare::*;
pub use explain::*;
pub use insights::*;
pub use load::*;
pub use mutes::*;
pub use names::*;
pub use patience::*;
pub use problem::*;
pub use report::*;
pub use rules::*;
pub use samples::*;
pub use selection::*;
pub use sites::*;
pub use status::*;
pub use tags::*;
pub use ttft_stats::{Change, Estimate, Verdict, range};
pub use waiting::*;
pub use weekly::*;
