//! A filter, worked out for the codes of one block's column.

use std::ops::Range;

use ttft_sample::{Comparison, Filter, NumberFilter};

use super::kernels::{self, mask_of};
use crate::blocks::{Block, Column, Source};

pub struct CodeFilter<'a> {
    pub column: &'a Column,
    passing: Passing,
}

enum Passing {
    /// For each code, and the same as bits if they fit.
    Listed(Vec<bool>, Option<u32>),
    Within(Range<u32>),
    Outside(Range<u32>),
}

/// The column that a filter looks at. There is none for an id, by which Postgres has picked the rows.
pub fn source_of(filter: &Filter) -> Option<Source> {
    match filter {
        Filter::Number(filter) => Some(Source::Number(filter.number)),
        _ => filter.dimension().filter(|it| !it.is_id()).cloned().map(Source::Dimension),
    }
}

impl<'a> CodeFilter<'a> {
    pub fn new(block: &'a Block, filter: &Filter) -> Option<Self> {
        let column = block.column(&source_of(filter)?);
        let passing = match filter {
            Filter::Text(filter) => {
                let codes = 0..column.text_codes();
                let passing = Vec::from_iter(codes.map(|code| filter.accepts(column.text(code))));
                let bits = passing.iter().rfold(0, |bits, &passes| bits << 1 | u32::from(passes));
                let bits = (passing.len() <= 32).then_some(bits);
                Passing::Listed(passing, bits)
            }
            Filter::Number(filter) => numbers_passing(column, filter),
            Filter::Id(_) => return None,
        };
        Some(Self { column, passing })
    }

    pub fn within(column: &'a Column, codes: Range<u32>) -> Self {
        Self { column, passing: Passing::Within(codes) }
    }

    pub fn passes(&self, code: u32) -> bool {
        match &self.passing {
            Passing::Listed(passing, _) => passing[code as usize],
            Passing::Within(codes) => codes.contains(&code),
            Passing::Outside(codes) => !codes.contains(&code),
        }
    }

    /// What it says of every code, if that is plainly the same.
    pub fn verdict_on_all(&self) -> Option<bool> {
        let Passing::Listed(passing, _) = &self.passing else { return None };
        (!passing.contains(&!passing[0])).then_some(passing[0])
    }

    /// Clears the entries of `mask` whose code fails.
    pub fn apply(&self, mask: &mut [u32], codes: &[u32]) {
        match &self.passing {
            Passing::Listed(_, Some(bits)) => kernels::keep_listed(mask, codes, *bits),
            Passing::Listed(passing, None) => {
                for (mask, &code) in mask.iter_mut().zip(codes) {
                    *mask &= mask_of(passing[code as usize]);
                }
            }
            Passing::Within(passing) => kernels::keep_within(mask, codes, passing.clone()),
            Passing::Outside(failing) => kernels::keep_outside(mask, codes, failing.clone()),
        }
    }
}

fn numbers_passing(column: &Column, filter: &NumberFilter) -> Passing {
    let equal = filter.value.map_or(0..1, |limit| {
        column.last_code(|value| value < limit) + 1..column.last_code(|value| value <= limit) + 1
    });
    match filter.comparison {
        Comparison::Below => Passing::Within(1..equal.start),
        Comparison::AtMost => Passing::Within(1..equal.end),
        Comparison::Is => Passing::Within(equal),
        Comparison::IsNot => Passing::Outside(equal),
        Comparison::AtLeast => Passing::Within(equal.start..u32::MAX),
        Comparison::Above => Passing::Within(equal.end..u32::MAX),
    }
}
