//! The slice and the window in which a signal stands out most, after the price of naming them.
//!
//! A cause has more evidence than what travels with it, which lacks some of its turns or has others.

use foldhash::{HashMap, HashSet};

use crate::facet::Term;
use crate::law::Total;
use crate::seeds::{self, Seed};
use crate::series::{MOST_TERMS, Series, Slice, Window};
use crate::signal::Signal;
use crate::turns::Turns;

/// Climbs take time in proportion to the turns, so fewer are made among many.
const TURNS_CLIMBED: usize = 400_000;
/// A slice stands apart within a wider one if the rest has less than this share of its rise.
const REST_AT_MOST: f64 = 0.75;
/// With this much evidence, earlier turns count for so many times their number.
const BEYOND_DOUBT: f64 = 50.0;
const TRUST: f32 = 20.0;
const MOST_RANKED: usize = 15_000;
/// Of the slices that look best in one window, this many get a window of their own.
const NEIGHBOURS_TRIED: usize = 3;

#[derive(Clone, Debug)]
pub struct Candidate {
    pub slice: Slice,
    pub window: Window,
    pub evidence: f64,
    /// The evidence, less the price of the signal, the slice and the window.
    pub score: f64,
}

#[derive(Clone, Copy)]
enum Against {
    ItsPast,
    TheRest,
}

/// What the climbs of one search share.
#[derive(Default)]
struct Memory {
    passed: HashSet<Slice>,
    children: HashMap<(Slice, Window), Vec<(f64, Slice)>>,
}

pub struct Search<'a> {
    pub turns: &'a Turns,
    /// The window is the period, and is not looked for.
    pub is_given: bool,
    /// The evidence that it took to choose the signal.
    price: f64,
    /// `None` if only everyone is looked at.
    pairs: Option<Vec<Seed>>,
}

impl<'a> Search<'a> {
    pub fn of_slices(turns: &'a Turns, signal: &Signal, is_given: bool, price: f64) -> Self {
        Self { turns, is_given, price, pairs: Some(seeds::of_pairs(turns, signal)) }
    }

    pub fn of_everyone(turns: &'a Turns, is_given: bool, price: f64) -> Self {
        Self { turns, is_given, price, pairs: None }
    }

    pub fn singles(&self, signal: &Signal) -> Vec<Seed> {
        self.pairs.as_ref().map_or(Vec::new(), |_| seeds::of_single_values(self.turns, signal))
    }

    pub fn best(&self, signal: &Signal, singles: &[Seed]) -> Option<Candidate> {
        let everyone = self.best_of_everyone(signal);
        let Some(pairs) = &self.pairs else { return everyone };
        let climbs = (TURNS_CLIMBED / self.turns.len()).clamp(2, 10);
        let seeds = singles.iter().take(3 * climbs).chain(pairs.iter().take(4 * climbs));
        let mut starts =
            Vec::from_iter(seeds.map(|seed| self.fit(signal, seed.slice.clone(), &seed.window)));
        starts.sort_by(|a, b| b.score.total_cmp(&a.score));
        starts.truncate(climbs);
        starts.extend(everyone);
        starts.sort_by(|a, b| b.score.total_cmp(&a.score));

        let mut memory = Memory::default();
        let best = highest(
            starts
                .into_iter()
                .map(|start| self.climb(signal, start, &Slice::default(), &mut memory)),
        )?;
        Some(self.sharpened(signal, best))
    }

    /// Where a window is as large as all before it, evidence is limited by the past, and so favours
    /// the slice that has most of that. Once a change is beyond doubt, the usual is taken as known.
    fn sharpened(&self, signal: &Signal, best: Candidate) -> Candidate {
        let past = best.window.start.min(self.turns.first);
        if best.evidence < BEYOND_DOUBT || 20 * best.window.len() < past {
            return best;
        }
        let mut trusted = signal.clone();
        trusted.cells[..past].as_flattened_mut().iter_mut().for_each(|it| *it *= TRUST);
        let start = self.fit(&trusted, best.slice.clone(), &best.window);
        let Candidate { slice, window, .. } =
            self.climb(&trusted, start, &Slice::default(), &mut Memory::default());
        let sharp = self.fit(signal, slice, &window);
        if sharp.evidence > best.evidence / 2.0 { sharp } else { best }
    }

    fn best_of_everyone(&self, signal: &Signal) -> Option<Candidate> {
        let seeds = seeds::of_everyone(self.turns, signal).into_iter().map(|seed| seed.window);
        let windows = seeds.chain(std::iter::once(self.turns.first..self.turns.len()));
        let series = Series::of(self.turns, signal, &Slice::default());
        highest(windows.map(|window| self.fit_series(&series, Slice::default(), &window)))
    }

    /// The best of the slices within one that are worse off than the rest of it.
    pub fn best_within(&self, signal: &Signal, wide: &Candidate) -> Option<Candidate> {
        self.pairs.as_ref()?;
        let children = self.children(signal, &wide.slice, &wide.window, Against::TheRest);
        let (_, slice) =
            children.into_iter().next().filter(|it| it.0 + wide.slice.price(self.turns) > 0.0)?;
        let start = self.fit(signal, slice.clone(), &wide.window);
        Some(self.climb(signal, start, &slice, &mut Memory::default()))
    }

    pub fn fit(&self, signal: &Signal, slice: Slice, near: &Window) -> Candidate {
        self.fit_series(&Series::of(self.turns, signal, &slice), slice, near)
    }

    fn fit_series(&self, series: &Series, slice: Slice, near: &Window) -> Candidate {
        let period = self.turns.first..self.turns.len();
        let places =
            if self.is_given { series.places_of(&period) } else { series.best_places(near) };
        let evidence = series.evidence(places.clone());
        let price = self.price + if self.is_given { 0.0 } else { series.price(places.clone()) };
        let window = if self.is_given { period } else { series.window_of(places) };
        Candidate { window, evidence, score: evidence - price - slice.price(self.turns), slice }
    }

    /// Adds, drops or swaps one term at a time. It stops at a slice that an earlier climb has passed.
    fn climb(
        &self,
        signal: &Signal,
        mut at: Candidate,
        within: &Slice,
        memory: &mut Memory,
    ) -> Candidate {
        let is_allowed = |slice: &Slice| slice.is_within(within);
        while memory.passed.insert(at.slice.clone()) {
            let bases = at.slice.parents().chain([at.slice.clone()]);
            let mut near = Vec::from_iter(bases.flat_map(|base| {
                let known = memory.children.entry((base.clone(), at.window.clone()));
                known
                    .or_insert_with(|| self.children(signal, &base, &at.window, Against::ItsPast))
                    .clone()
            }));
            near.retain(|(_, slice)| *slice != at.slice && is_allowed(slice));
            near.sort_by(|a, b| b.0.total_cmp(&a.0));
            let near = near.into_iter().take(NEIGHBOURS_TRIED).map(|(_, slice)| slice);
            let near = near.chain(at.slice.parents().filter(is_allowed));
            match highest(near.map(|slice| self.fit(signal, slice, &at.window))) {
                Some(next) if next.score > at.score => at = next,
                _ => break,
            }
        }
        at
    }

    /// The best slices with one more term, each with its evidence in this window less its price.
    fn children(
        &self,
        signal: &Signal,
        slice: &Slice,
        window: &Window,
        against: Against,
    ) -> Vec<(f64, Slice)> {
        if slice.0.len() == MOST_TERMS {
            return Vec::new();
        }
        let series = Series::of(self.turns, signal, slice);
        let places = series.places_of(window);
        // This only ranks them, for which some of the rows are enough.
        let inside = thinned(&series.rows[places.clone()], MOST_RANKED);
        let before = thinned(&series.rows[..places.start], (2 * inside.len()).max(MOST_RANKED / 3));
        let all: Total = inside.iter().map(|&row| signal.at(row as usize)).sum();
        let mut children = Vec::new();
        for (facet, own) in self.turns.facets.iter().enumerate() {
            if slice.0.iter().any(|term| term.facet == facet) {
                continue;
            }
            let totals = |rows: &[u32]| {
                let mut totals = vec![Total::default(); own.values.len()];
                for &row in rows {
                    totals[usize::from(own.codes[row as usize])] += signal.at(row as usize);
                }
                totals
            };
            let (before, inside) = (totals(&before), totals(&inside));
            for (code, value) in own.values.iter().enumerate().skip(1) {
                let stand_ins =
                    series.total(0..series.place_of(value.rolled_out_at).min(places.start));
                let evidence = match against {
                    Against::ItsPast => signal.law.evidence(inside[code], before[code] + stand_ins),
                    Against::TheRest => {
                        let (usual, rest) = (
                            signal.law.usual_level(series.total(0..places.start)),
                            all - inside[code],
                        );
                        let is_far_worse =
                            rest.level() - usual < REST_AT_MOST * (inside[code].level() - usual);
                        if is_far_worse { signal.law.contrast(inside[code], rest) } else { 0.0 }
                    }
                };
                children.extend(
                    (evidence > 0.0)
                        .then_some((evidence - value.price, Term { facet, code: code as u16 })),
                );
            }
        }
        children.sort_by(|a, b| b.0.total_cmp(&a.0));
        children.truncate(NEIGHBOURS_TRIED + 1);
        let price = slice.price(self.turns);
        children.into_iter().map(|(worth, term)| (worth - price, slice.with(term))).collect()
    }
}

fn thinned(rows: &[u32], most: usize) -> Vec<u32> {
    rows.iter().copied().step_by(rows.len() / most + 1).collect()
}

fn highest(candidates: impl Iterator<Item = Candidate>) -> Option<Candidate> {
    candidates.reduce(|best, next| if next.score > best.score { next } else { best })
}
