//! Every figure and verdict that is drawn from samples. Nothing here knows HTTP or SQL: parameters
//! and answers are the API's types, and samples are reached through `ttft_question`.

mod budget;
mod compare;
mod error;
mod explain;
mod history;
mod insights;
mod load;
mod next_message;
mod objectives;
mod parameters;
mod patience;
mod report;
mod rounding;
mod rules;
mod selection;
mod site;
mod tags;
mod unattributed;
mod waiting;
mod weekly;
mod words;

pub use budget::budget;
pub use compare::compare;
pub use error::Error;
pub use explain::{explain, explain_alerts};
pub use history::history_problems;
pub use insights::insights;
pub use load::load;
pub use objectives::objective_problems;
pub use parameters::{read_duration, read_zone};
pub use patience::patience;
pub use report::{report, report_as_csv};
pub use rules::{backtest, survey, turns_before};
pub use selection::{read_end, read_period, read_selection};
pub use site::Site;
pub use tags::tags;
pub use waiting::waiting;
pub use weekly::{Week, weekly_summary};
