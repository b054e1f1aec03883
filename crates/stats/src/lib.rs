//! Statistics for reports. Nothing here does I/O or reads a clock.

mod percentile;

pub use percentile::{InvalidPercentile, Percentile};
