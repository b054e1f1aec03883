//! Turns one by one, for analyses that must know more of them together than a summary can hold.

use std::cmp::Ordering;

use indexmap::IndexSet;
use ttft_sample::{Dimension, Ending, Number, Sample};

use crate::Selection;

/// Some fields of the samples that a selection picks, or of an even share of them.
#[derive(Clone, Debug)]
pub struct Draw {
    pub selection: Selection,
    pub lots: Lots,
    /// No ids.
    pub dimensions: Vec<Dimension>,
    pub numbers: Vec<Number>,
}

/// How many of [`Self::ALL`] lots are drawn. A sample's lot follows from its millisecond, so every
/// store draws the same ones, and does so again when asked again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lots(pub i64);

impl Lots {
    /// A prime, so that times in whole seconds or minutes get every lot.
    pub const ALL: Self = Self(9_973);
    /// Puts the lots of neighbouring milliseconds far apart.
    pub const STRIDE: i64 = 6_163;

    /// Enough to draw about `most` of so many samples.
    pub fn to_draw(most: u64, samples: u64) -> Self {
        Self((Self::ALL.0 * most as i64 / samples.max(1) as i64).clamp(1, Self::ALL.0))
    }

    #[inline]
    pub fn take(self, millisecond: i64) -> bool {
        millisecond * Self::STRIDE % Self::ALL.0 < self.0
    }

    pub fn share(self) -> f64 {
        self.0 as f64 / Self::ALL.0 as f64
    }
}

/// Columns with an entry for each turn. Stores give them in order of time.
#[derive(Clone, Debug, Default)]
pub struct Drawn {
    /// In milliseconds since 1970.
    pub times: Vec<i64>,
    pub endings: Vec<Ending>,
    /// As in [`crate::Split::Pages`].
    pub folds: Vec<u8>,
    /// One for each asked for, with NaN where it is absent.
    pub numbers: Vec<Vec<f32>>,
    pub dimensions: Vec<Texts>,
}

#[derive(Clone, Debug, Default)]
pub struct Texts {
    /// 0 if absent, or else one more than the place in `values`.
    pub codes: Vec<u32>,
    pub values: IndexSet<String>,
}

impl Texts {
    pub fn code_of(&mut self, value: Option<&str>) -> u32 {
        value.map_or(0, |value| {
            let known = self.values.get_index_of(value);
            known.unwrap_or_else(|| self.values.insert_full(value.into()).0) as u32 + 1
        })
    }

    pub fn push(&mut self, value: Option<&str>) {
        let code = self.code_of(value);
        self.codes.push(code);
    }

    pub fn value(&self, code: u32) -> Option<&str> {
        Some(&self.values[code.checked_sub(1)? as usize])
    }
}

impl Drawn {
    pub fn empty(draw: &Draw) -> Self {
        Self {
            numbers: vec![Vec::new(); draw.numbers.len()],
            dimensions: vec![Texts::default(); draw.dimensions.len()],
            ..Self::default()
        }
    }

    pub fn push(&mut self, draw: &Draw, sample: &Sample, fold: u8) {
        self.times.push(sample.time.as_millisecond());
        self.endings.push(Ending::of(sample));
        self.folds.push(fold);
        for (column, &number) in self.numbers.iter_mut().zip(&draw.numbers) {
            column.push(sample[number].unwrap_or(f64::NAN) as f32);
        }
        for (column, dimension) in self.dimensions.iter_mut().zip(&draw.dimensions) {
            column.push(dimension.of(sample).as_deref());
        }
    }

    /// `other` has the same fields.
    pub fn append(&mut self, other: Self) {
        self.times.extend(other.times);
        self.endings.extend(other.endings);
        self.folds.extend(other.folds);
        self.numbers.iter_mut().zip(other.numbers).for_each(|(own, other)| own.extend(other));
        for (own, other) in self.dimensions.iter_mut().zip(other.dimensions) {
            let codes = 0..=other.values.len() as u32;
            let new_codes = Vec::from_iter(codes.map(|code| own.code_of(other.value(code))));
            own.codes.extend(other.codes.iter().map(|&code| new_codes[code as usize]));
        }
    }

    /// Turns of one millisecond get an order that does not depend on the one they came in.
    pub fn sorted(mut self) -> Self {
        let mut order = Vec::from_iter(self.times.iter().copied().zip(0_usize..));
        order.sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| {
                let by_numbers = self.numbers.iter().map(|it| it[a.1].total_cmp(&it[b.1]));
                by_numbers.fold(self.folds[a.1].cmp(&self.folds[b.1]), Ordering::then)
            })
        });
        fn arrange<T: Copy>(column: &mut Vec<T>, order: &[(i64, usize)]) {
            *column = order.iter().map(|&(_, row)| column[row]).collect();
        }
        arrange(&mut self.times, &order);
        arrange(&mut self.endings, &order);
        arrange(&mut self.folds, &order);
        self.numbers.iter_mut().for_each(|column| arrange(column, &order));
        self.dimensions.iter_mut().for_each(|column| arrange(&mut column.codes, &order));
        self
    }
}
