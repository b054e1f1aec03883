//! The whole numbers that blocks and shards keep in place of floats and moments.

use jiff::Timestamp;
use ttft_sample::{Number, Unit};

/// What a number is multiplied by to be kept as a whole one, if it can be.
pub fn scale(number: Number) -> Option<f64> {
    match number.unit() {
        Unit::Milliseconds => Some(10.0),
        Unit::Count => Some(1.0),
        Unit::PerSecond | Unit::Probability => None,
    }
}

/// The first millisecond that is not before `moment`.
pub fn millisecond(moment: Timestamp) -> i64 {
    (moment.as_nanosecond() + 999_999).div_euclid(1_000_000) as i64
}
