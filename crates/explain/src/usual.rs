//! What is usual for a turn: a sum of effects, one for each of some factors, fitted by turns.
//!
//! An effect is shrunk by how little its factor proves to matter, so a rare value or a factor of no
//! account adds no noise. No turn's usual is learnt from its own page.

use std::borrow::Cow;

use ttft_sample::Label;

use crate::facet::Facet;
use crate::turns::Turns;
use crate::{DAY_MS, HOUR_MS, is_weekend};

/// Pages are dealt into hands, and each is judged by the others. With few turns, smaller hands waste fewer.
const FEW_TURNS: usize = 12_000;
const SWEEPS: usize = 2;
/// Where factors are crossed, rarer values than this many share one level.
const CROSSED_LEVELS: u16 = 32;

#[derive(Clone)]
pub struct Factor<'a> {
    codes: Cow<'a, [u16]>,
    levels: usize,
    /// If the effects are slopes, what each turn's is multiplied by.
    times: Option<Vec<f32>>,
}

impl<'a> Factor<'a> {
    fn new(codes: impl Into<Cow<'a, [u16]>>) -> Self {
        let codes = codes.into();
        Self {
            levels: usize::from(codes.iter().copied().max().unwrap_or_default()) + 1,
            codes,
            times: None,
        }
    }

    pub fn of(facet: &'a Facet) -> Self {
        Self { codes: facet.codes.as_slice().into(), levels: facet.values.len(), times: None }
    }

    #[inline]
    fn times(&self, row: usize) -> f32 {
        self.times.as_ref().map_or(1.0, |times| times[row])
    }

    fn crossed(&self, other: &Self) -> Factor<'static> {
        let levels = CROSSED_LEVELS.min(other.levels as u16);
        let most = u16::MAX / levels - 1;
        let cross = |(own, other): (&u16, &u16)| most.min(*own) * levels + (levels - 1).min(*other);
        Factor::new(Vec::from_iter(self.codes.iter().zip(&*other.codes).map(cross)))
    }
}

/// The kind of work that a turn is, and how far away it is done.
pub fn work<'a>(turns: &'a Turns) -> Vec<Factor<'a>> {
    let of = |label: Label| turns.facet(label).map(Factor::of);
    let with = |factor: Factor<'_>, label| of(label).map(|other| factor.crossed(&other));
    let size = || Factor::new(turns.prompt_steps.as_slice());
    let cached_size = || with(size(), Label::Cache).unwrap_or_else(size);
    let lengths = beyond_the_median_prompt(turns);
    let slope =
        |factor: Option<Factor<'a>>| Some(Factor { times: Some(lengths.clone()?), ..factor? });
    let factors = [
        of(Label::Model),
        of(Label::Cache),
        slope(Some(Factor::new(vec![0; turns.len()]))),
        slope(of(Label::Cache)),
        slope(of(Label::Model)),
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

/// The longest prompts are too rare to learn one by one, but their cost follows from that of shorter ones.
fn beyond_the_median_prompt(turns: &Turns) -> Option<Vec<f32>> {
    let mut known =
        Vec::from_iter(turns.prompt_steps[turns.teaching.clone()].iter().filter(|it| **it > 0));
    known.sort_unstable();
    let median = **known.get(known.len() / 2)?;
    Some(
        turns
            .prompt_steps
            .iter()
            .map(|step| (f32::from(step.saturating_sub(median)) / 4.0).powi(2))
            .collect(),
    )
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
    let hands = if turns.teaching.len() < FEW_TURNS { 4 } else { 2 };
    let hand = |row: usize| usize::from(turns.folds[row]) & (hands - 1);
    let teaches = |row: &usize| !values[*row].is_nan() && weights[*row] > 0.0;
    let fits = Vec::from_iter((0..hands).map(|left_out| {
        let rows = turns.teaching.clone().filter(teaches).filter(|&row| hand(row) != left_out);
        Fit::of(&Vec::from_iter(rows), values, weights, factors)
    }));
    let average = |of: &dyn Fn(&Fit) -> f32| fits.iter().map(of).sum::<f32>() / hands as f32;

    let end = turns.teaching.end;
    let mut usual = Vec::from_iter((0..end).map(|row| fits[hand(row)].mean));
    usual.resize(turns.len(), average(&|fit| fit.mean));
    for (at, factor) in factors.iter().enumerate() {
        if fits.iter().all(|fit| is_idle(&fit.effects[at])) {
            continue;
        }
        let each = Vec::from_iter(
            (0..factor.levels).flat_map(|level| fits.iter().map(move |it| it.effects[at][level])),
        );
        for (row, (usual, &code)) in usual[..end].iter_mut().zip(&*factor.codes).enumerate() {
            *usual += each[usize::from(code) * hands + hand(row)] * factor.times(row);
        }
        let of_all =
            Vec::from_iter((0..factor.levels).map(|level| average(&|it| it.effects[at][level])));
        for (row, usual) in (end..).zip(&mut usual[end..]) {
            *usual += of_all[usize::from(factor.codes[row])] * factor.times(row);
        }
    }
    usual
}

struct Fit {
    mean: f32,
    /// For each level of each factor.
    effects: Vec<Vec<f32>>,
}

impl Fit {
    fn of(rows: &[usize], values: &[f32], weights: &[f32], factors: &[Factor]) -> Self {
        let weights = Vec::from_iter(rows.iter().map(|&row| weights[row]));
        let total: f64 = weights.iter().copied().map(f64::from).sum();
        let sum: f64 =
            rows.iter().zip(&weights).map(|(&row, weight)| f64::from(weight * values[row])).sum();
        let mean = (sum / total.max(f64::MIN_POSITIVE)) as f32;

        let mut left = Vec::from_iter(rows.iter().map(|&row| values[row] - mean));
        let mut effects = Vec::from_iter(factors.iter().map(|it| vec![0.0; it.levels]));
        for sweep in 0..SWEEPS {
            for (factor, effects) in factors.iter().zip(&mut effects) {
                if sweep > 0 && is_idle(effects) {
                    continue;
                }
                let levels =
                    rows.iter().map(|&row| (usize::from(factor.codes[row]), factor.times(row)));
                let (mut cells, mut squares) = (vec![[0.0_f32; 2]; factor.levels], 0.0);
                for (((level, times), left), weight) in levels.clone().zip(&mut left).zip(&weights)
                {
                    *left += effects[level] * times;
                    cells[level] = [
                        cells[level][0] + weight * times * *left,
                        cells[level][1] + weight * times * times,
                    ];
                    squares += weight * *left * *left;
                }
                *effects = shrunk(&cells, squares.into(), total, rows.len());
                levels
                    .zip(&mut left)
                    .for_each(|((level, times), left)| *left -= effects[level] * times);
            }
        }
        Self { mean, effects }
    }
}

fn is_idle(effects: &[f32]) -> bool {
    effects.iter().all(|effect| *effect == 0.0)
}

/// Each level's effect, from its weighted sum and its weight.
fn shrunk(cells: &[[f32; 2]], squares: f64, total: f64, rows: usize) -> Vec<f32> {
    let filled = cells.iter().filter(|[_, weight]| *weight > 0.0);
    let (levels, explained) = filled.fold((0.0, 0.0), |(levels, explained), [sum, weight]| {
        (levels + 1.0, explained + f64::from(sum * sum / weight))
    });
    let noise =
        (squares - explained).max(0.0) / total * rows as f64 / f64::max(rows as f64 - levels, 1.0);
    let spread = (explained - (levels + f64::sqrt(2.0 * levels)) * noise)
        / cells.iter().map(|[_, weight]| f64::from(*weight)).sum::<f64>();
    let pull = if spread > 0.0 { (noise / spread) as f32 + 0.01 } else { f32::INFINITY };
    cells.iter().map(|[sum, weight]| sum / (weight + pull)).collect()
}
