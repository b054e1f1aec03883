use std::fmt;
use std::str::FromStr;

const STEPS_PER_PERCENT: u64 = 10_000;

/// A percentile from 0 to 100, held as an integer: in floats, 7% of 100 rounds up to rank 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Percentile(u64);

impl Percentile {
    pub const DEFAULTS: [Self; 5] =
        [Self::whole(50), Self::whole(75), Self::whole(90), Self::whole(95), Self::whole(99)];

    pub const fn whole(percent: u64) -> Self {
        Self(percent * STEPS_PER_PERCENT)
    }

    /// The nearest rank among `count` values, counted from 1.
    pub fn rank(self, count: u64) -> u64 {
        let rank =
            (u128::from(self.0) * u128::from(count)).div_ceil(u128::from(100 * STEPS_PER_PERCENT));
        (rank as u64).max(1)
    }

    /// From 0 to 1.
    pub fn share(self) -> f64 {
        self.0 as f64 / (100 * STEPS_PER_PERCENT) as f64
    }

    /// As far from the top as this one is from the bottom.
    pub const fn mirrored(self) -> Self {
        Self(100 * STEPS_PER_PERCENT - self.0)
    }

    pub fn of_sorted(self, sorted: &[f64]) -> Option<f64> {
        sorted.get(self.rank(sorted.len() as u64) as usize - 1).copied()
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "{0:?} is not a percentile; give 0 to 100 with up to four decimals, such as 50, p95 or 99.9"
)]
pub struct InvalidPercentile(String);

impl FromStr for Percentile {
    type Err = InvalidPercentile;

    fn from_str(typed: &str) -> Result<Self, InvalidPercentile> {
        let digits = typed.trim().trim_start_matches(['p', 'P']).trim_end_matches('%');
        let steps = digits.parse::<f64>().ok().filter(|percent| (0.0..=100.0).contains(percent));
        (steps.map(|percent| percent * STEPS_PER_PERCENT as f64))
            .filter(|steps| (steps - steps.round()).abs() < 1e-6)
            .map(|steps| Self(steps.round() as u64))
            .ok_or_else(|| InvalidPercentile(typed.to_owned()))
    }
}

impl fmt::Display for Percentile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "p{}", self.0 as f64 / STEPS_PER_PERCENT as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rank_is_the_ceiling_and_at_least_one() {
        let rank = |typed: &str, count| typed.parse::<Percentile>().unwrap().rank(count);
        assert_eq!(
            [rank("7", 100), rank("50", 5), rank("50", 4), rank("0", 9), rank("100", 9)],
            [7, 3, 2, 1, 9]
        );
        assert_eq!(rank("99.9", 1000), 999);
        assert_eq!(Percentile::whole(50).of_sorted(&[]), None);
    }

    #[test]
    fn a_percentile_is_read_as_people_type_it() {
        for typed in ["99.9", "p99.9", " P99.90 ", "99.9%"] {
            assert_eq!(typed.parse::<Percentile>().unwrap().to_string(), "p99.9");
        }
        for typed in ["", "101", "-1", "NaN", "99.99999"] {
            assert!(typed.parse::<Percentile>().is_err(), "{typed}");
        }
    }
}
