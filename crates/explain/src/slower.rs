//! Turns that take longer than like turns usually do, and the phase in which they do.
//!
//! A phase is steadier than the whole wait, so a change in one often shows there from far fewer turns.

use std::ops::Range;

use ttft_sample::Number;

use crate::durations::Durations;
use crate::effect::Effect;
use crate::judging::{Change, Size};
use crate::peeling::{Track, changes};
use crate::search::Search;
use crate::turns::{Turns, mean, mean_of};
use crate::{seeds, side_by_side, usual};

const FLOOR_MS: f32 = 10.0;
const NOTABLE_RISE: f64 = 0.1;
/// The most promising are searched beside the whole wait, and each must make up for having been chosen.
const PHASES_SEARCHED: usize = 2;
const PRICE_OF_A_PHASE: f64 = 1.5;
/// A phase is named if it has this share of the growth.
const SHARE_OF_A_PHASE: f64 = 0.35;
/// A part of the wait is named if it has most of the wait's growth. With far more, it has only begun to be reported.
const SHARE_OF_A_PART: Range<f64> = 0.55..3.0;

struct Waits<'a> {
    turns: &'a Turns,
    whole: Durations,
    /// In the order of the turns' own.
    phases: Vec<Durations>,
}

pub fn slower(turns: &Turns, is_given: bool) -> Vec<Change> {
    let (work, rhythm, spread_by) =
        (usual::work(turns), usual::rhythm(turns), usual::spread(turns));
    let all = [&work[..], &usual::each_facet(turns, |_| true), &rhythm].concat();
    let whole = Durations::of(turns, &turns.waits, FLOOR_MS, &all, &spread_by);
    let factors = [work, rhythm].concat();
    // A phase matters only by what it adds to the whole.
    let floor_ms = FLOOR_MS + mean(whole.usual.iter().copied()) as f32 / 2.0;
    let phases = side_by_side(&turns.phases, |(_, times)| {
        Durations::of(turns, times, floor_ms, &factors, &spread_by)
    });
    let waits = Waits { turns, whole, phases };

    let mut promising = side_by_side(&waits.phases, |Durations { signal, .. }| {
        let singles = seeds::of_single_values(turns, signal);
        let seeds = seeds::of_everyone(turns, signal).into_iter().chain(singles.first().cloned());
        (seeds.map(|seed| seed.promise).fold(f64::MIN, f64::max), signal, singles)
    });
    promising.sort_by(|a, b| b.0.total_cmp(&a.0));
    let phases = promising
        .into_iter()
        .take(PHASES_SEARCHED)
        .map(|(_, it, singles)| (it, PRICE_OF_A_PHASE, Some(singles)));
    let tracks = side_by_side(
        [(&waits.whole.signal, 0.0, None)].into_iter().chain(phases),
        |(signal, price, singles)| {
            let search = Search::of_slices(turns, signal, is_given, price);
            Track { singles: singles.unwrap_or_else(|| search.singles(signal)), search, signal }
        },
    );
    changes(&tracks, &|affected, reference| waits.size(affected, reference))
}

impl Waits<'_> {
    fn size(&self, affected: &[u32], reference: &[u32]) -> Size {
        let (waits, usual) = (&self.turns.waits, &self.whole.usual);
        let ratio =
            |&row: &u32| (waits[row as usize] + FLOOR_MS) / (usual[row as usize] + FLOOR_MS);
        let log = |rows: &[u32]| or_zero(mean(rows.iter().map(|row| ratio(row).ln())));
        let rise = (log(affected) - log(reference)).exp_m1();
        // One wait of many minutes must not pass for what is usual.
        let usually_over =
            or_zero(mean(reference.iter().map(|row| ratio(row).clamp(0.0, 10.0) - 1.0)));
        let cost_ms =
            (mean_of(affected, waits) - mean_of(affected, usual) * (1.0 + usually_over)).max(0.0);
        let grown = self.grown_phase(affected, reference, cost_ms);
        // Among few turns, the other phases can hide a good part of it by chance.
        let by_phase = grown.map_or(0.0, |(_, ms)| ms / mean_of(affected, usual));
        let is_clear = by_phase >= 1.5 * NOTABLE_RISE && rise >= NOTABLE_RISE / 4.0;
        Size {
            effect: Effect::Slower { rise, phase: grown.map(|(phase, _)| phase) },
            cost_ms,
            rise: if is_clear { rise.max(by_phase) } else { rise },
            is_notable: is_clear || rise >= NOTABLE_RISE,
        }
    }

    fn grown_phase(
        &self,
        affected: &[u32],
        reference: &[u32],
        growth_ms: f64,
    ) -> Option<(Number, f64)> {
        let turns = self.turns;
        let growths = turns.phases.iter().zip(&self.phases).map(|((phase, times), own)| {
            let excess = |rows: &[u32]| {
                or_zero(mean(rows.iter().map(|&row| times[row as usize] - own.usual[row as usize])))
            };
            (*phase, excess(affected) - excess(reference))
        });
        let (parts, mut phases): (Vec<_>, Vec<_>) =
            growths.partition(|(it, _)| Number::WAIT_PARTS.contains(it));
        // The wait was measured without its parts.
        let in_parts: f64 = parts.iter().map(|(_, growth)| growth).sum();
        phases.iter_mut().filter(|it| it.0 == Number::WaitMs).for_each(|it| it.1 += in_parts);
        let (phase, growth) = phases
            .into_iter()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or((Number::WaitMs, growth_ms));
        let is_known =
            turns.metric == Number::WaitMs || turns.phases.iter().any(|it| it.0 == phase);
        let named = explaining_part((phase.name(), growth), parts).or(is_known.then_some(phase));
        Some((named?, growth)).filter(|_| growth >= SHARE_OF_A_PHASE * growth_ms)
    }
}

/// The part to name in place of a phase that grew by so much, given how much each part grew.
pub fn explaining_part<T>(
    (phase, growth): (&str, f64),
    parts: impl IntoIterator<Item = (T, f64)>,
) -> Option<T> {
    let (part, own) = parts.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    (phase == Number::WaitMs.name() && SHARE_OF_A_PART.contains(&(own / growth))).then_some(part)
}

/// The mean of no turns.
fn or_zero(mean: f64) -> f64 {
    if mean.is_nan() { 0.0 } else { mean }
}
