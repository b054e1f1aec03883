//! Where to start looking: one quick pass over the turns gives every value, and every pair of common
//! values, the window in which its cumulative sum climbed the most.

use crate::fields::FINE_PLACES;
use crate::law::{Law, Total};
use crate::series::{Slice, Term, Window};
use crate::signal::Signal;
use crate::turns::Turns;

/// Only the commonest values of a facet are paired. The others are reached from a single one.
const PAIRED_VALUES: u16 = 32;

pub struct Seed {
    pub slice: Slice,
    pub window: Window,
    pub promise: f64,
}

/// The rises that are looked for: a small one and a large one.
pub fn rises(law: Law) -> [f64; 2] {
    if law == Law::Normal { [0.4, 1.3] } else { [2.0, 10.0] }
}

pub fn of_everyone(turns: &Turns, signal: &Signal) -> Vec<Seed> {
    let each = |rise| climbs(turns, signal, rise, 1, |_| 0, |_| Some(Slice::default()));
    rises(signal.law).into_iter().flat_map(each).collect()
}

/// How much a signal is worth searching.
pub fn promise(turns: &Turns, signal: &Signal) -> f64 {
    let seeds =
        of_single_values(turns, signal, &[0.8]).into_iter().chain(of_everyone(turns, signal));
    seeds.map(|seed| seed.promise).fold(f64::MIN, f64::max)
}

pub fn of_single_values(turns: &Turns, signal: &Signal, rises: &[f64]) -> Vec<Seed> {
    let mut seeds = Vec::new();
    for (facet, own) in turns.facets.iter().enumerate() {
        let slice =
            |code: usize| (code > 0).then(|| Slice(vec![Term { facet, code: code as u16 }]));
        for &rise in rises {
            seeds.extend(climbs(
                turns,
                signal,
                rise,
                own.values.len(),
                |row| own.codes[row].into(),
                slice,
            ));
        }
    }
    seeds
}

pub fn of_pairs(turns: &Turns, signal: &Signal) -> Vec<Seed> {
    let paired = turns.facets.iter().enumerate();
    let paired = paired.filter(|(_, it)| !it.is_release() && !FINE_PLACES.contains(&it.dimension));
    let paired = Vec::from_iter(paired.map(|(at, facet)| {
        let common = |&code: &u16| if code < PAIRED_VALUES { code as u8 } else { 0 };
        (at, Vec::from_iter(facet.codes.iter().map(common)))
    }));
    let ([_, rise], base, mut seeds) = (rises(signal.law), usize::from(PAIRED_VALUES), Vec::new());
    for (next, (one, codes)) in (1..).zip(&paired) {
        for (other, other_codes) in &paired[next..] {
            let cell = |row: usize| usize::from(codes[row]) * base + usize::from(other_codes[row]);
            let slice = |cell: usize| {
                let terms = [(*one, cell / base), (*other, cell % base)];
                let terms = terms.map(|(facet, code)| Term { facet, code: code as u16 });
                terms.iter().all(|term| term.code > 0).then(|| Slice(terms.into()))
            };
            seeds.extend(climbs(turns, signal, rise, base * base, cell, slice));
        }
    }
    seeds
}

#[derive(Clone, Default)]
struct Climb {
    /// What a unit of weight takes off the sum.
    toll: f32,
    sum: f32,
    since: u32,
    highest: f32,
    rows: [u32; 2],
}

fn climbs(
    turns: &Turns,
    signal: &Signal,
    rise: f64,
    cells: usize,
    cell_of: impl Fn(usize) -> usize,
    slice_of: impl Fn(usize) -> Option<Slice>,
) -> Vec<Seed> {
    let mut before = vec![Total::default(); cells];
    turns.teaching.clone().for_each(|row| before[cell_of(row)] += signal.at(row));
    let (gain, toll): (f64, fn(f64, f64) -> f64) = match signal.law {
        Law::Normal => (rise, |rise, usual| rise * (usual + rise / 2.0)),
        Law::Poisson => (rise.ln(), |rise, usual| (rise - 1.0) * usual),
    };
    let mut climbs = Vec::from_iter(before.into_iter().map(|before| Climb {
        toll: toll(rise, signal.law.usual_level(before)) as f32,
        since: turns.first as u32,
        ..Climb::default()
    }));
    for (row, [seen, weight]) in signal.cells.iter().enumerate().skip(turns.first) {
        let climb = &mut climbs[cell_of(row)];
        let sum = climb.sum + gain as f32 * seen - climb.toll * weight;
        climb.since = std::hint::select_unpredictable(sum > 0.0, climb.since, row as u32 + 1);
        climb.sum = std::hint::select_unpredictable(sum > 0.0, sum, 0.0);
        if sum > climb.highest {
            (climb.highest, climb.rows) = (sum, [climb.since, row as u32 + 1]);
        }
    }
    let seeds =
        climbs.iter().enumerate().filter(|(_, it)| it.highest > 0.0).filter_map(|(cell, climb)| {
            let slice = slice_of(cell)?;
            let promise = f64::from(climb.highest) - slice.price(turns);
            Some(Seed { slice, window: climb.rows[0] as usize..climb.rows[1] as usize, promise })
        });
    seeds.collect()
}
