//! How much evidence the totals of two sets of turns hold that the one is worse off.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};

#[derive(Clone, Copy, Debug, Default)]
pub struct Total {
    pub seen: f64,
    pub weight: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Law {
    /// `seen` is in standard deviations, and usually 0.
    Normal,
    /// `seen` counts events, and is usually the `weight`.
    Poisson,
}

impl Law {
    /// With what is believed of a slice before any of its turns is seen.
    #[inline]
    fn tempered(self, before: Total) -> Total {
        match self {
            Self::Normal => before + Total { seen: 0.0, weight: 10.0 },
            // A slice that has seldom failed may only have been lucky, or unnamed when it failed.
            Self::Poisson => Total {
                seen: before.seen.max(0.8 * before.weight) + 1.5,
                weight: before.weight + 1.5,
            },
        }
    }

    /// Of turns that had this total, as far as it shows.
    pub fn usual_level(self, before: Total) -> f64 {
        self.tempered(before).level()
    }

    /// Of one unit of weight.
    pub fn variance_at(self, level: f64) -> f64 {
        if self == Self::Normal { 1.0 } else { level }
    }

    /// The log-likelihood ratio for `inside` being higher than `before`, or else 0.
    #[inline]
    pub fn evidence(self, inside: Total, before: Total) -> f64 {
        self.contrast(inside, self.tempered(before))
    }

    /// The same between any two sets of turns, with nothing believed of either.
    #[inline]
    pub fn contrast(self, inside: Total, before: Total) -> f64 {
        let least = if self == Self::Normal { inside.weight } else { inside.seen };
        if least < 3.0
            || before.weight < 1e-6
            || inside.seen * before.weight <= before.seen * inside.weight
        {
            return 0.0;
        }
        match self {
            Self::Normal => {
                let rise = inside.level() - before.level();
                0.5 * rise * rise / (1.0 / inside.weight + 1.0 / before.weight)
            }
            Self::Poisson => {
                let pooled = (inside + before).level();
                [inside, before]
                    .iter()
                    .map(|it| it.seen * (it.level() / pooled).max(f64::MIN_POSITIVE).ln())
                    .sum()
            }
        }
    }
}

impl Total {
    #[inline]
    pub fn level(self) -> f64 {
        self.seen / self.weight
    }
}

impl Add for Total {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { seen: self.seen + other.seen, weight: self.weight + other.weight }
    }
}

impl AddAssign for Total {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Total {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { seen: self.seen - other.seen, weight: self.weight - other.weight }
    }
}

impl Sum for Total {
    fn sum<I: Iterator<Item = Self>>(totals: I) -> Self {
        totals.fold(Self::default(), Add::add)
    }
}
