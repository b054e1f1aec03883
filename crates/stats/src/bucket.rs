//! Ranges of values so narrow that any value in one is within 1% of every other.

/// 128 buckets to a doubling, so none is wider than 0.79%.
const MANTISSA_BITS: u32 = 7;
/// Where a doubling is cut into eight bins that are about equally wide on a log axis.
const BIN_EDGES: [u32; 9] = [0, 12, 24, 38, 53, 69, 87, 107, 128];

/// The leading bits of a float, which sort as the floats do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bucket(pub(crate) u32);

impl Bucket {
    /// How many of a float's bits are left out.
    pub const SHIFT: u32 = f64::MANTISSA_DIGITS - 1 - MANTISSA_BITS;
    /// Smaller values are never rounded: there are a thousand doublings between this and 0.
    pub const SMALLEST_VALUE: f64 = 0.0625;

    #[inline]
    pub fn of(value: f64) -> Self {
        Self((value.to_bits() >> Self::SHIFT) as u32)
    }

    pub fn number(self) -> u32 {
        self.0
    }

    fn low(self) -> f64 {
        f64::from_bits(u64::from(self.0) << Self::SHIFT)
    }

    pub(crate) fn step(self, count: u64) -> Step {
        Step { low: self.low(), high: Self(self.0 + 1).low(), count }
    }
}

/// `count` values from `low` up to but not including `high`, or all equal if the two are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub low: f64,
    pub high: f64,
    pub count: u64,
}

impl Step {
    pub(crate) fn exactly(value: f64, count: u64) -> Self {
        Self { low: value, high: value, count }
    }

    pub(crate) fn rounded(self) -> Self {
        if self.low < Bucket::SMALLEST_VALUE { self } else { Bucket::of(self.low).step(self.count) }
    }

    /// The empty bin of a histogram that `value` falls in.
    pub(crate) fn bin_of(value: f64) -> Self {
        if value < Bucket::SMALLEST_VALUE {
            return Self { low: 0.0, high: Bucket::SMALLEST_VALUE, count: 0 };
        }
        let bucket = Bucket::of(value).0;
        let within = bucket % (1 << MANTISSA_BITS);
        let above = BIN_EDGES.partition_point(|&edge| edge <= within);
        let [low, high] =
            [above - 1, above].map(|at| Bucket(bucket - within + BIN_EDGES[at]).low());
        Self { low, high, count: 0 }
    }

    /// The number in the step with the fewest digits, which claims no more than is known.
    pub fn value(self) -> f64 {
        let middle = self.low.midpoint(self.high);
        (1..=4)
            .map(|digits| to_digits(middle, digits, f64::round))
            .find(|value| (self.low..self.high).contains(value))
            .unwrap_or(self.low)
    }

    /// No value in the step is below this.
    pub(crate) fn floor(self) -> f64 {
        if self.low == self.high { self.low } else { to_digits(self.low, 4, f64::floor) }
    }

    /// No value in the step is above this.
    pub(crate) fn ceiling(self) -> f64 {
        if self.low == self.high { self.high } else { to_digits(self.high, 4, f64::ceil) }
    }
}

fn to_digits(value: f64, digits: i32, round: fn(f64) -> f64) -> f64 {
    if value < Bucket::SMALLEST_VALUE {
        return value;
    }
    let decimals = digits - 1 - value.log10().floor() as i32;
    // Only whole powers of ten are exact in a float.
    let power = 10_f64.powi(decimals.abs());
    if decimals < 0 { round(value / power) * power } else { round(value * power) / power }
}
