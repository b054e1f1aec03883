//! When a change began, if it came in one step or grew over a while.

use std::ops::Range;

use crate::facet::Term;
use crate::series::{Series, Slice};
use crate::turns::Turns;

/// The evidence that a ramp needs beyond that of a step.
const PRICE_OF_A_RAMP: f64 = 2.5;
const SHORTEST_RAMP_MS: f64 = 240_000.0;
const STARTS_TRIED: i32 = 40;

/// A change is laid to a rollout if starting it there loses less evidence than this.
const WORTH_OF_A_ROLLOUT: f64 = 4.0;

/// The new value that the window's turns have from its start, if there is one.
pub fn rollout(turns: &Turns, series: &Series, places: &Range<usize>) -> Option<Term> {
    let best = series.evidence(places.clone());
    let terms = turns.facets.iter().enumerate().flat_map(|(facet, own)| {
        (1..own.values.len() as u16).map(move |code| Term { facet, code })
    });
    let mut new = terms.filter(|&term| turns.value(term).rolled_out_at > turns.teaching.start);
    new.find(|&term| {
        let start = series.place_of(turns.value(term).rolled_out_at).min(places.end);
        let rows = &series.rows[start..places.end];
        let first_rows = &rows[..rows.len().min(50 + rows.len() / 10)];
        let have_it = first_rows.iter().filter(|&&row| Slice(vec![term]).has(turns, row));
        series.evidence(start..places.end) >= 0.98 * best - WORTH_OF_A_ROLLOUT
            && 2 * have_it.count() > first_rows.len()
    })
}

/// In milliseconds since 1970.
pub fn onset(turns: &Turns, series: &Series, places: &Range<usize>) -> i64 {
    let times =
        Vec::from_iter(series.rows[..places.end].iter().map(|&row| turns.times[row as usize]));
    let step = step(series, &times, places);
    ramp(series, &times, places).unwrap_or(step)
}

/// The median of all moments, each weighed by how well it fits as the start.
fn step(series: &Series, times: &[i64], places: &Range<usize>) -> i64 {
    let best = series.evidence(places.clone());
    let starts = series.earliest.max(1).max(places.start.saturating_sub(places.len()))..places.end;
    let weights = Vec::from_iter(starts.clone().map(|start| {
        let fit = (series.evidence(start..places.end) - best).min(20.0).exp();
        fit * (times[start] - times[start - 1]) as f64
    }));
    let mut left = weights.iter().sum::<f64>() / 2.0;
    for (start, weight) in starts.zip(weights) {
        if left < weight {
            let gap = (times[start] - times[start - 1]) as f64;
            return times[start - 1] + 1 + (gap * left / weight) as i64;
        }
        left -= weight;
    }
    times[places.start]
}

/// The foot of the straight climb that fits best by least squares. `None` if a step fits as well.
fn ramp(series: &Series, times: &[i64], places: &Range<usize>) -> Option<i64> {
    let (middle, length) = (times[places.start], times[places.end - 1] - times[places.start]);
    let first = times.partition_point(|&time| time < middle - length).max(series.earliest);
    let first = first.max(places.start / 2).min(places.start);
    let usual = series.law.usual_level(series.total(0..first));
    let times = Vec::from_iter(times[first..].iter().map(|time| (time - middle) as f64));
    // Running sums of the excess, of that times the time, and of the weight times its first powers.
    let mut running = vec![[0.0; 5]];
    for (place, time) in (first..).zip(&times) {
        let total = series.total(place..place + 1);
        let (excess, weight) = (total.seen - usual * total.weight, total.weight);
        let terms = [excess, excess * time, weight, weight * time, weight * time * time];
        running.push(std::array::from_fn(|at| running[place - first][at] + terms[at]));
    }
    let variance = series.law.variance_at(series.total(places.clone()).level());
    let fit = |foot: f64, span: f64| {
        let [low, high] =
            [foot, foot + span].map(|moment| running[times.partition_point(|it| *it < moment)]);
        let [excess, by_time, weight, once, twice] = std::array::from_fn(|at| high[at] - low[at]);
        let [later_excess, _, later_weight, ..] =
            std::array::from_fn::<_, 5, _>(|at| running[times.len()][at] - high[at]);
        let along = (by_time - foot * excess) / span + later_excess;
        let size =
            (twice - 2.0 * foot * once + foot * foot * weight) / (span * span) + later_weight;
        along.max(0.0).powi(2) / size.max(1.0) / (2.0 * variance)
    };
    let as_step = times.iter().map(|&foot| {
        let after = running[times.partition_point(|it| *it < foot)];
        let [excess, weight] = [0, 2].map(|at| running[times.len()][at] - after[at]);
        excess.max(0.0).powi(2) / weight.max(1.0) / (2.0 * variance)
    });
    let as_step = as_step.fold(0.0, f64::max);

    let spans = std::iter::successors(Some(SHORTEST_RAMP_MS), |span| Some(span * 1.05));
    let ramps = spans.take_while(|span| *span < 2.0 * length as f64).flat_map(|span| {
        (0..=STARTS_TRIED).map(move |at| (-span * f64::from(at) / f64::from(STARTS_TRIED), span))
    });
    let ramps =
        ramps.filter(|(foot, _)| *foot >= times[0]).map(|(foot, span)| (fit(foot, span), foot));
    let (most, foot) = ramps.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (most > as_step + PRICE_OF_A_RAMP).then_some(middle + foot as i64)
}
