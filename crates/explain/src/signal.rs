//! Each turn against what is usual for it, in a form that adds up over any set of turns.

use crate::facet::Facet;
use crate::law::{Law, Total};
use crate::turns::{Turns, mean};
use crate::usual::{self, Factor};

const RAREST_FAILURE: f32 = 0.001;

#[derive(Clone)]
pub struct Signal {
    pub law: Law,
    /// For each turn, what was seen and its weight. Both are 0 for one that is left out.
    pub cells: Vec<[f32; 2]>,
}

impl Signal {
    #[inline]
    pub fn at(&self, row: usize) -> Total {
        let [seen, weight] = self.cells[row];
        Total { seen: seen.into(), weight: weight.into() }
    }

    /// Also gives each turn's usual chance of failing.
    pub fn of_failures(turns: &Turns) -> (Self, Vec<f32>) {
        let failed = Vec::from_iter(turns.failures.iter().map(|it| f32::from(it.is_some())));
        let mut factors = usual::each_facet(turns, |facet| is_known_beforehand(turns, facet));
        factors.extend(usual::clock(turns));
        Self::of_events(turns, &failed, &factors, RAREST_FAILURE)
    }

    /// `events` are 0, 1 or NaN. Also gives each turn's usual chance, which is at least `rarest`.
    pub fn of_events(
        turns: &Turns,
        events: &[f32],
        factors: &[Factor],
        rarest: f32,
    ) -> (Self, Vec<f32>) {
        let weights = turns.weights(1.0);
        let mean = mean(events[turns.teaching.clone()].iter().copied()) as f32;
        let mut chances = usual::fit(turns, events, &weights, factors);
        chances.iter_mut().for_each(|chance| *chance = chance.clamp(rarest.max(mean / 5.0), 1.0));
        let surprises = events.iter().zip(&chances).map(|(event, chance)| event - chance);
        let weights = turns.weights(turns.visits.likeness(surprises.take(turns.teaching.end)));
        let cells = events.iter().zip(&chances).zip(weights).map(|((event, chance), weight)| {
            if event.is_nan() { [0.0; 2] } else { [weight * event, weight * chance] }
        });
        (Self { law: Law::Poisson, cells: cells.collect() }, chances)
    }

    /// How many times the variance of these turns is that of all. At least 1.
    pub fn dispersion(&self, rows: &[u32]) -> f64 {
        let squares = rows.iter().map(|&row| self.at(row as usize).level().powi(2));
        // A few turns cannot show it.
        let variance = (squares.sum::<f64>() + 20.0) / (rows.len() + 20) as f64;
        if self.law == Law::Normal { variance.max(1.0) } else { 1.0 }
    }

    pub fn leave_out(&mut self, rows: &[u32]) {
        rows.iter().for_each(|&row| self.cells[row as usize] = [0.0; 2]);
    }

    /// Takes a rise in level as usual for these turns.
    pub fn excuse(&mut self, rows: &[u32], from: f64, to: f64) {
        for &row in rows {
            let [seen, weight] = &mut self.cells[row as usize];
            match self.law {
                Law::Normal => *seen -= *weight * (to - from) as f32,
                Law::Poisson => *weight *= (to / from) as f32,
            }
        }
    }
}

/// A server often names its model only as a reply ends. Then the name foretells nothing: it is the outcome.
fn is_known_beforehand(turns: &Turns, facet: &Facet) -> bool {
    let mut counts = vec![[0; 2]; facet.values.len()];
    for row in turns.teaching.clone() {
        counts[usize::from(facet.codes[row])][usize::from(turns.failures[row].is_some())] += 1;
    }
    let failures: usize = counts.iter().map(|[_, failed]| failed).sum();
    let foretold =
        counts.iter().filter(|[served, failed]| failed > served).map(|[_, failed]| failed);
    10 * foretold.sum::<usize>() <= failures
}
