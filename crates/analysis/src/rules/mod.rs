//! What alert rules say, now and of the past.

mod backtest;
mod idle;
mod subject;
mod survey;
mod track;

pub use backtest::backtest;
pub use survey::{survey, turns_before};
