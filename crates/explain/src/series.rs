//! One slice's turns in order of time, and the window in which they stand out most.

use std::ops::Range;

use crate::facet::Term;
use crate::law::{Law, Total};
use crate::signal::Signal;
use crate::turns::Turns;

pub const MOST_TERMS: usize = 3;
/// What it costs in evidence to choose a start, and to choose an end as well.
const PRICE_OF_A_START: f64 = 1.5;
const PRICE_OF_AN_END: f64 = 2.5;
/// A slice is gone once this many of its turns have failed to come.
const MISSED_TURNS: usize = 100;

/// The turns that have all these values, which are in order. With none, it is everyone.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slice(pub Vec<Term>);

/// Rows of all the turns. One that reaches their end has not ended.
pub type Window = Range<usize>;

impl Slice {
    pub fn with(&self, term: Term) -> Self {
        let mut terms = [&self.0[..], &[term]].concat();
        terms.sort();
        Self(terms)
    }

    pub fn parents(&self) -> impl Iterator<Item = Self> {
        (0..self.0.len()).map(|at| Self([&self.0[..at], &self.0[at + 1..]].concat()))
    }

    pub fn is_within(&self, other: &Self) -> bool {
        other.0.iter().all(|term| self.0.contains(term))
    }

    pub fn price(&self, turns: &Turns) -> f64 {
        self.0.iter().map(|&term| turns.value(term).price).sum()
    }

    pub fn has(&self, turns: &Turns, row: u32) -> bool {
        self.0.iter().all(|term| turns.facets[term.facet].codes[row as usize] == term.code)
    }
}

pub struct Series {
    pub law: Law,
    /// The slice's rows, after those that stand in for its past.
    pub rows: Vec<u32>,
    /// The total before each of them, and after the last.
    running: Vec<Total>,
    /// The places of the first row that a window may start at, and of the period's first row.
    pub earliest: usize,
    in_period: usize,
    turns: usize,
    /// The slice has had no turn for so long that it must have been taken out of use.
    pub is_gone: bool,
}

impl Series {
    pub fn of(turns: &Turns, signal: &Signal, slice: &Slice) -> Self {
        let mut words = vec![u64::MAX; turns.len().div_ceil(64)];
        for term in &slice.0 {
            let own = turns.facets[term.facet].rows_of(term.code);
            words.iter_mut().zip(own).for_each(|(word, own)| *word &= own);
        }
        let mut rows = Vec::with_capacity(words.iter().map(|it| it.count_ones() as usize).sum());
        for (at, mut word) in (0..).zip(words) {
            while word != 0 {
                let row = 64 * at + word.trailing_zeros();
                if signal.cells.get(row as usize).is_some_and(|[_, weight]| *weight > 0.0) {
                    rows.push(row);
                }
                word &= word - 1;
            }
        }
        let born =
            slice.0.iter().map(|&it| turns.value(it).rolled_out_at).max().unwrap_or_default();
        let mut so_far = Total::default();
        let mut running = Vec::with_capacity(rows.len() + 1);
        running.push(so_far);
        running.extend(rows.iter().map(|&row| {
            so_far += signal.at(row as usize);
            so_far
        }));
        let is_gone = rows.last().is_some_and(|&last| {
            let since = signal.cells[last as usize + 1..]
                .iter()
                .filter(|[_, weight]| *weight > 0.0)
                .count();
            since * rows.len() > MISSED_TURNS * (last - rows[0] + 1) as usize
        });
        let mut series = Self {
            law: signal.law,
            rows,
            running,
            earliest: 0,
            in_period: 0,
            turns: turns.len(),
            is_gone,
        };
        (series.earliest, series.in_period) = (series.place_of(born), series.place_of(turns.first));
        series
    }

    /// Of the first of its rows that is not before this one.
    pub fn place_of(&self, row: usize) -> usize {
        self.rows.partition_point(|&own| (own as usize) < row)
    }

    pub fn places_of(&self, window: &Window) -> Range<usize> {
        let start = self.place_of(window.start).max(self.earliest);
        start..self.place_of(window.end).max(start)
    }

    pub fn window_of(&self, places: Range<usize>) -> Window {
        let row = |place: usize| self.rows.get(place).map_or(self.turns, |&row| row as usize);
        row(places.start)..row(places.end)
    }

    pub fn total(&self, places: Range<usize>) -> Total {
        self.running[places.end] - self.running[places.start]
    }

    #[inline]
    pub fn evidence(&self, places: Range<usize>) -> f64 {
        self.law.evidence(self.total(places.clone()), self.running[places.start])
    }

    /// The shorter a window is, the more places there are for it to stand out by chance.
    pub fn price(&self, places: Range<usize>) -> f64 {
        if places.end == self.rows.len() && !self.is_gone {
            return PRICE_OF_A_START;
        }
        let chances = (self.rows.len() - self.in_period) as f64 / places.len().max(1) as f64;
        PRICE_OF_A_START + PRICE_OF_AN_END + chances.ln().max(0.0)
    }

    /// Moves each edge in turn, by steps of every size, for as long as that gains anything.
    pub fn best_places(&self, near: &Window) -> Range<usize> {
        let worth =
            |places: &Range<usize>| self.evidence(places.clone()) - self.price(places.clone());
        let (mut best, count) = (self.places_of(near), self.rows.len());
        let mut most = worth(&best);
        loop {
            let (Range { start, end }, before) = (best.clone(), most);
            let starts = around(start, self.earliest..end).map(|start| start..end);
            let ends = around(end, start.max(self.in_period) + 1..count).chain([count]);
            let lasting = around(start, self.earliest..count).map(|start| start..count);
            for places in starts.chain(ends.map(|end| start..end)).chain(lasting) {
                if worth(&places) > most {
                    (most, best) = (worth(&places), places);
                }
            }
            if most <= before {
                return best;
            }
        }
    }
}

fn around(place: usize, allowed: Range<usize>) -> impl Iterator<Item = usize> {
    let end = allowed.end;
    let steps = std::iter::successors(Some(1), |step| Some(step + 1 + step / 6));
    let steps = steps.take_while(move |&step| step <= end);
    let near = steps.flat_map(move |step| [place.wrapping_sub(step), place + step]);
    near.chain([allowed.start]).filter(move |place| allowed.contains(place))
}
