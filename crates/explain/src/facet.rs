//! A dimension by which turns can be sliced.

use std::cmp::Reverse;
use std::sync::OnceLock;

use ttft_question::Texts;
use ttft_sample::{Dimension, Label, Source};

use crate::fields::FINE_PLACES;

/// The commonest in the period. The others count as absent.
const MOST_VALUES: usize = 2_000;

pub struct Facet {
    pub dimension: Dimension,
    /// For each turn. 0 is no value, and the others are numbered from the commonest.
    pub codes: Vec<u16>,
    /// By code.
    pub values: Vec<Value>,
}

#[derive(Default)]
pub struct Value {
    pub text: String,
    /// How many of the period's turns have it.
    pub turns: usize,
    /// The evidence that it takes to name it: the logarithm of how many there were to choose from.
    pub price: f64,
    /// If it took over from other values, its first turn. The turns before that stand in for its past.
    pub rolled_out_at: usize,
    rows: OnceLock<Vec<u64>>,
}

/// One value of one facet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    pub facet: usize,
    pub code: u16,
}

impl Facet {
    /// `None` if all turns are alike in it. The period starts at the turn `first`.
    pub fn new(dimension: Dimension, texts: Texts, first: usize, order: usize) -> Option<Self> {
        let mut counts = vec![(0, 0, usize::MAX); texts.values.len() + 1];
        for (row, &code) in texts.codes.iter().enumerate() {
            let (in_period, all, first_row) = &mut counts[code as usize];
            (*in_period, *all) = (*in_period + usize::from(row >= first), *all + 1);
            *first_row = row.min(*first_row);
        }
        if counts.iter().any(|(_, all, _)| *all == texts.codes.len()) {
            return None;
        }
        let mut ranked = Vec::from_iter(1..counts.len() as u32);
        ranked.sort_by_key(|&old| {
            let (in_period, all, _) = counts[old as usize];
            (Reverse((in_period, all)), texts.value(old))
        });
        ranked.truncate(MOST_VALUES);

        // The order only breaks ties.
        let own_price =
            if FINE_PLACES.contains(&dimension) { 3.5 } else { 2.5 } + 0.01 * order as f64;
        let (mut new_codes, mut values) = (vec![0; counts.len()], vec![Value::default()]);
        for old in ranked {
            let (turns, all, first_row) = counts[old as usize];
            // A value that was always there would have come up sooner.
            let is_new =
                first_row as f64 * all as f64 > 20.0 * (texts.codes.len() - first_row) as f64;
            let share = turns.max(1) as f64 / (texts.codes.len() - first) as f64;
            new_codes[old as usize] = values.len() as u16;
            values.push(Value {
                text: texts.value(old).unwrap_or_default().into(),
                turns,
                price: own_price - share.ln().min(-0.5),
                rolled_out_at: if is_new && is_rolled_out(&dimension) { first_row } else { 0 },
                rows: OnceLock::new(),
            });
        }
        let codes = texts.codes.iter().map(|&old| new_codes[old as usize]).collect();
        Some(Self { dimension, codes, values })
    }

    /// A bit for each turn that has the value, or stands in for its past.
    pub fn rows_of(&self, code: u16) -> &[u64] {
        let Value { rows, rolled_out_at, .. } = &self.values[usize::from(code)];
        rows.get_or_init(|| {
            let mut words = vec![0; self.codes.len().div_ceil(64)];
            for (row, own) in self.codes.iter().enumerate() {
                words[row / 64] |= u64::from((*own == code) | (row < *rolled_out_at)) << (row % 64);
            }
            words
        })
    }

    pub fn is_release(&self) -> bool {
        matches!(self.dimension, Dimension::Label(Label::Release | Label::BackendRelease))
    }

    /// Pairs are many, so only the likeliest facets are looked at in pairs from the start.
    pub fn is_paired(&self) -> bool {
        use Label::{Backend, Browser, Cache, Country, Device, Model, Os, Route};
        matches!(
            self.dimension,
            Dimension::Tag(_)
                | Dimension::PromptSize
                | Dimension::Label(
                    Backend | Model | Route | Cache | Country | Device | Browser | Os
                )
        )
    }

    /// Whether it tells who the user is, and so stays the same through a visit.
    pub fn is_of_the_user(&self) -> bool {
        match self.dimension {
            Dimension::Label(label) => label.source() == Source::Collector,
            Dimension::Path(_) | Dimension::Tag(_) => true,
            _ => false,
        }
    }
}

/// A new value of these serves the same people as the old ones did. A new customer is new people.
fn is_rolled_out(dimension: &Dimension) -> bool {
    use Label::{Backend, BackendRelease, Model, Release};
    matches!(dimension, Dimension::Label(Release | BackendRelease | Backend | Model))
}
