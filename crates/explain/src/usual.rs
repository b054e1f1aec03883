//! What is usual for a turn: a sum of effects, one for each of some factors, fitted by turns.
//!
//! An effect is shrunk by how little its factor proves to matter, so a rare value or a factor of no
//! account adds no noise. No turn's usual is learnt from its own page.

use std::borrow::Cow;

use ttft_sample::Label;

use crate::facet::Facet;
use crate::turns::Turns;
use crate::{DAY_MS, HOUR_MS, is_weekend};

/// Pages are dealt into this many hands, and each hand is judged by the others.
const HANDS: usize = 8;
const SWEEPS: usize = 2;
/// Where factors are crossed, rarer values than this many share one level.
const CROSSED_LEVELS: u16 = 32;

#[derive(Clone)]
pub struct Factor<'a> {
    codes: Cow<'a, [u16]>,
    levels: usize,
}

impl<'a> Factor<'a> {
    fn new(codes: impl Into<Cow<'a, [u16]>>) -> Self {
        let codes = codes.into();
        Self { levels: usize::from(codes.iter().copied().max().unwrap_or_default()) + 1, codes }
    }

    pub fn of(facet: &'a Facet) -> Self {
        Self { codes: facet.codes.as_slice().into(), levels: facet.values.len() }
    }

    fn crossed(&self, other: &Self) -> Factor<'static> {
        let levels = CROSSED_LEVELS.min(other.levels as u16);
        let most = u16::MAX / levels - 1;
        let cross = |(own, other): (&u16, &u16)| most.min(*own) * levels + (levels - 1).min(*other);
        Factor::new(Vec::from_iter(self.codes.iter().zip(&*other.codes).map(cross)))
    }
}

/// The kind of work that a turn is, and how far away it is done.
pub fn work(turns: &Turns) -> Vec<Factor<'_>> {
    let of = |label: Label| turns.facet(label).map(Factor::of);
    let with = |factor: Factor<'_>, label| of(label).map(|other| factor.crossed(&other));
    let size = || Factor::new(turns.prompt_steps.as_slice());
    let cached_size = || with(size(), Label::Cache).unwrap_or_else(size);
    let factors = [
        of(Label::Model),
        of(Label::Cache),
        Some(size()),
        of(Label::Route),
        with(size(), Label::Cache),
        with(cached_size(), Label::Model),
        of(Label::Route).and_then(|route| with(route, Label::Cache)),
        of(Label::Country),
        of(Label::Connection),
        of(Label::Country).and_then(|country| with(country, Label::Connection)),
        of(Label::Device),
        of(Label::Backend),
        of(Label::Country).and_then(|country| with(country, Label::Backend)),
    ];
    factors.into_iter().flatten().collect()
}

/// A release says when a turn was, and not what it is like.
pub fn each_facet(turns: &Turns, keep: impl Fn(&Facet) -> bool) -> Vec<Factor<'_>> {
    turns.facets.iter().filter(|it| !it.is_release() && keep(it)).map(Factor::of).collect()
}

/// The hour of the day, and whether it is the weekend.
pub fn clock(turns: &Turns) -> [Factor<'static>; 2] {
    let each = |of: fn(i64) -> i64| {
        Factor::new(Vec::from_iter(turns.times.iter().map(|&it| of(it) as u16)))
    };
    let hour = each(|time| time.rem_euclid(DAY_MS) / HOUR_MS);
    let weekend = each(|time| is_weekend(time).into());
    let both = hour.crossed(&weekend);
    [hour, both]
}

/// The clock, and the busy hours of each place and server.
pub fn rhythm(turns: &Turns) -> Vec<Factor<'_>> {
    let [hour, both] = clock(turns);
    let own = [(&hour, Label::Backend), (&both, Label::Backend), (&both, Label::Model)]
        .map(|(clock, it)| Some(clock.crossed(&Factor::of(turns.facet(it)?))));
    let local = turns.local_hours.as_ref().map(Factor::of);
    [Some(hour), Some(both), local].into_iter().chain(own).flatten().collect()
}

/// What makes some turns vary more than others.
pub fn spread(turns: &Turns) -> Vec<Factor<'_>> {
    let own = [Label::Model, Label::Route, Label::Cache, Label::Connection, Label::Country]
        .map(|it| turns.facet(it).map(Factor::of));
    let [_, clock] = clock(turns);
    let busy = turns.facet(Label::Backend).map(|it| clock.crossed(&Factor::of(it)));
    own.into_iter().chain([Some(clock), busy]).flatten().collect()
}

/// The usual value of every turn. Values that are NaN teach nothing.
pub fn fit(turns: &Turns, values: &[f32], weights: &[f32], factors: &[Factor]) -> Vec<f32> {
    let hand = |row: usize| usize::from(turns.folds[row]) % HANDS;
    let rows = Vec::from_iter(
        turns.teaching.clone().filter(|&it| !values[it].is_nan() && weights[it] > 0.0),
    );
    let total: f64 = rows.iter().map(|&row| f64::from(weights[row])).sum();
    let sum: f64 = rows.iter().map(|&row| f64::from(weights[row] * values[row])).sum();
    let mean = (sum / total.max(f64::MIN_POSITIVE)) as f32;

    let mut left = Vec::from_iter(rows.iter().map(|&row| values[row] - mean));
    let mut effects = Vec::from_iter(factors.iter().map(|it| vec![[0.0_f32; HANDS]; it.levels]));
    for sweep in 0..SWEEPS {
        for (factor, effects) in factors.iter().zip(&mut effects) {
            if sweep > 0 && is_idle(effects) {
                continue;
            }
            let codes = &*factor.codes;
            let (mut cells, mut squares) = (vec![[[0.0_f32; 2]; HANDS]; factor.levels], 0.0);
            for (&row, left) in rows.iter().zip(&mut left) {
                let (level, hand) = (usize::from(codes[row]), hand(row));
                *left += effects[level][hand];
                let [sum, weight] = &mut cells[level][hand];
                (*sum, *weight) = (*sum + weights[row] * *left, *weight + weights[row]);
                squares += f64::from(weights[row] * *left * *left);
            }
            *effects = shrunk(&cells, squares, total, rows.len());
            for (&row, left) in rows.iter().zip(&mut left) {
                *left -= effects[usize::from(codes[row])][hand(row)];
            }
        }
    }

    let mut usual = vec![mean; turns.len()];
    for (factor, effects) in factors.iter().zip(&effects) {
        if !is_idle(effects) {
            for (row, (usual, &code)) in usual.iter_mut().zip(&*factor.codes).enumerate() {
                *usual += effects[usize::from(code)][hand(row)];
            }
        }
    }
    usual
}

fn is_idle(effects: &[[f32; HANDS]]) -> bool {
    effects.as_flattened().iter().all(|effect| *effect == 0.0)
}

/// Each level's effect for each hand, from the sum and the weight that every hand has there.
fn shrunk(cells: &[[[f32; 2]; HANDS]], squares: f64, total: f64, rows: usize) -> Vec<[f32; HANDS]> {
    let whole =
        |level: &[[f32; 2]; HANDS]| [0, 1].map(|at| level.iter().map(|it| it[at]).sum::<f32>());
    let filled = cells.iter().map(whole).filter(|[_, weight]| *weight > 0.0);
    let (levels, explained) = filled.fold((0.0, 0.0), |(levels, explained), [sum, weight]| {
        (levels + 1.0, explained + f64::from(sum * sum / weight))
    });
    let noise =
        (squares - explained).max(0.0) / total * rows as f64 / f64::max(rows as f64 - levels, 1.0);
    let spread = (explained - (levels + f64::sqrt(2.0 * levels)) * noise) / total;
    let pull = if spread > 0.0 { (noise / spread) as f32 + 0.01 } else { f32::INFINITY };
    let effects = cells.iter().map(|level| {
        let [sum, weight] = whole(level);
        level.map(|[own_sum, own_weight]| (sum - own_sum) / ((weight - own_weight).max(0.0) + pull))
    });
    effects.collect()
}
