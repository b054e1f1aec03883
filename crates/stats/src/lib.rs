//! Statistics for reports. Nothing here does I/O or reads a clock.

mod bucket;
mod compare;
mod distribution;
mod interval;
mod percentile;

pub use bucket::{Bucket, Step};
pub use compare::{Change, Comparison, Difference, FOLDS, Part, Rates, Share, Verdict, compare};
pub use distribution::Distribution;
pub use interval::{Confidence, Estimate};
pub use percentile::{InvalidPercentile, Percentile};
