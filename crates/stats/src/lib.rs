//! Statistics for reports. Nothing here does I/O or reads a clock.

mod bucket;
mod compare;
mod distribution;
mod interval;
mod knee;
mod percentile;
mod stratified;
mod survival;

pub use bucket::{Bucket, Step};
pub use compare::{Change, Comparison, Difference, FOLDS, Part, Rates, Share, Verdict, compare};
pub use distribution::Distribution;
pub use interval::{Confidence, Estimate, percent, range};
pub use knee::knee;
pub use percentile::{InvalidPercentile, Percentile};
pub use stratified::{Stratified, Trials, stratified};
pub use survival::{GivenUp, given_up};
