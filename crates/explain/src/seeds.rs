//! Where to start looking: one quick pass over the turns gives every value, and every pair of common
//! values, the window in which its cumulative sum climbed the most.

use crate::facet::Term;
use crate::law::{Law, Total};
use crate::series::{Slice, Window};
use crate::signal::Signal;
use crate::turns::Turns;

/// Only the commonest values of a facet are paired. The others are reached from a single one.
const PAIRED_VALUES: u16 = 32;
const KEPT: usize = 60;
/// What is usual for a cell is taken from at most about this many turns.
const TEACHING: usize = 15_000;

#[derive(Clone)]
pub struct Seed {
    pub slice: Slice,
    pub window: Window,
    pub promise: f64,
}

pub fn of_everyone(turns: &Turns, signal: &Signal) -> Vec<Seed> {
    climbs(turns, signal, 1, |_| 0, |_| Some(Slice::default()))
}

/// The most promising first.
pub fn of_single_values(turns: &Turns, signal: &Signal) -> Vec<Seed> {
    let each = turns.facets.iter().enumerate().flat_map(|(facet, own)| {
        let slice =
            |code: usize| (code > 0).then(|| Slice(vec![Term { facet, code: code as u16 }]));
        climbs(turns, signal, own.values.len(), |row| own.codes[row].into(), slice)
    });
    best(each.collect())
}

/// The most promising first.
pub fn of_pairs(turns: &Turns, signal: &Signal) -> Vec<Seed> {
    let paired = turns.facets.iter().enumerate();
    let paired = paired.filter(|(_, it)| it.is_paired());
    let paired = Vec::from_iter(paired.map(|(at, facet)| {
        let common = |&code: &u16| if code < PAIRED_VALUES { code as u8 } else { 0 };
        (at, Vec::from_iter(facet.codes.iter().map(common)))
    }));
    let (base, mut seeds) = (usize::from(PAIRED_VALUES), Vec::new());
    for (next, (one, codes)) in (1..).zip(&paired) {
        for (other, other_codes) in &paired[next..] {
            let cell = |row: usize| usize::from(codes[row]) * base + usize::from(other_codes[row]);
            let slice = |cell: usize| {
                let terms = [(*one, cell / base), (*other, cell % base)];
                let terms = terms.map(|(facet, code)| Term { facet, code: code as u16 });
                terms.iter().all(|term| term.code > 0).then(|| Slice(terms.into()))
            };
            seeds.extend(climbs(turns, signal, base * base, cell, slice));
        }
    }
    best(seeds)
}

fn best(mut seeds: Vec<Seed>) -> Vec<Seed> {
    seeds.sort_by(|a, b| b.promise.total_cmp(&a.promise));
    seeds.truncate(KEPT);
    seeds
}

/// The sum that looks for a rise of one size.
#[derive(Clone, Copy, Default)]
struct Climb {
    /// What a unit of weight takes off it.
    toll: f32,
    sum: f32,
    since: u32,
    highest: f32,
    rows: [u32; 2],
}

fn climbs(
    turns: &Turns,
    signal: &Signal,
    cells: usize,
    cell_of: impl Fn(usize) -> usize,
    slice_of: impl Fn(usize) -> Option<Slice>,
) -> Vec<Seed> {
    let law = signal.law;
    let mut before = vec![Total::default(); cells];
    for row in turns.teaching.clone().step_by(turns.teaching.len() / TEACHING + 1) {
        before[cell_of(row)] += signal.at(row);
    }
    // A small rise and a large one. The sum is then their log-likelihood ratio.
    let rises: [f64; 2] = if law == Law::Normal { [0.4, 1.3] } else { [2.0, 10.0] };
    let gains = rises.map(|rise| if law == Law::Normal { rise } else { rise.ln() } as f32);
    let mut climbs = Vec::from_iter(before.into_iter().map(|before| {
        let usual = law.usual_level(before);
        let toll = |rise| {
            if law == Law::Normal { rise * (usual + rise / 2.0) } else { (rise - 1.0) * usual }
        };
        rises.map(|rise| Climb {
            toll: toll(rise) as f32,
            since: turns.first as u32,
            ..Climb::default()
        })
    }));
    for (row, [seen, weight]) in (turns.first..).zip(&signal.cells[turns.first..]) {
        for (climb, gain) in climbs[cell_of(row)].iter_mut().zip(&gains) {
            let sum = climb.sum + (gain * seen - climb.toll * weight);
            // With no branch, which would be guessed wrong all the time.
            climb.since = climb.since.max(u32::from(sum <= 0.0) * (row as u32 + 1));
            climb.sum = f32::from_bits((sum.to_bits() as i32).max(0) as u32);
            if sum > climb.highest {
                (climb.highest, climb.rows) = (sum, [climb.since, row as u32 + 1]);
            }
        }
    }
    let seeds = climbs.iter().enumerate().filter_map(|(cell, [small, large])| {
        let climb = if small.highest > large.highest { small } else { large };
        let slice = (climb.highest > 0.0).then(|| slice_of(cell))??;
        let promise = f64::from(climb.highest) - slice.price(turns);
        Some(Seed { slice, window: climb.rows[0] as usize..climb.rows[1] as usize, promise })
    });
    seeds.collect()
}
