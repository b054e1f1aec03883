//! Whether a window stands out by more than the site's rhythm and its own unrest can explain.

use std::ops::Range;

use crate::law::Total;
use crate::series::Series;
use crate::turns::Turns;
use crate::{DAY_MS, HOUR_MS, is_weekend};

/// The evidence that the same time of earlier days was high too: two standard deviations.
const SIGN_OF_A_RHYTHM: f64 = 2.0;
const FEWEST_STRETCHES: usize = 5;

pub struct Scrutiny {
    /// The rows that the window is held against, and their total.
    pub reference: Vec<u32>,
    pub usual: Total,
    /// Against those.
    pub evidence: f64,
    /// Whether the turns go back to this time of another day, and of one that is like it in being a working day or not.
    pub knows_the_hour: bool,
    pub knows_the_day: bool,
}

/// Against all earlier turns, or against those at the same time of the day or the week if they were high too.
pub fn against_rhythm(turns: &Turns, series: &Series, places: &Range<usize>) -> Scrutiny {
    let (law, inside, before) =
        (series.law, series.total(places.clone()), series.total(0..places.start));
    let time = |place: usize| turns.times[series.rows[place] as usize];
    let (start, length) = (time(places.start), time(places.end - 1) - time(places.start) + 1);
    let alike = |among: Range<usize>, cycle: i64| {
        Vec::from_iter(among.filter(|&place| (time(place) - start).rem_euclid(cycle) < length))
    };
    let mut daily = alike(0..places.start, DAY_MS);
    if start - turns.times[turns.teaching.start] < DAY_MS {
        daily.extend(alike(places.end..series.rows.len(), DAY_MS));
    }
    let middle = start + length / 2;
    let same_time_earlier = || {
        (1..)
            .map(|days| middle - days * DAY_MS)
            .take_while(|it| *it >= turns.times[turns.teaching.start])
    };
    let mut scrutiny = Scrutiny {
        reference: series.rows[..places.start].into(),
        usual: before,
        evidence: law.evidence(inside, before),
        knows_the_hour: same_time_earlier().next().is_some(),
        knows_the_day: same_time_earlier().any(|it| is_weekend(it) == is_weekend(middle)),
    };
    for alike in [daily, alike(0..places.start, 7 * DAY_MS)] {
        let total_of =
            |places: &[usize]| places.iter().map(|&at| series.total(at..at + 1)).sum::<Total>();
        let (usual, earlier) =
            (total_of(&alike), alike.partition_point(|&place| place < places.start));
        let evidence = law.evidence(inside, usual);
        let others = before - total_of(&alike[..earlier]);
        if law.evidence(usual, others) >= SIGN_OF_A_RHYTHM && evidence < scrutiny.evidence {
            let reference = alike.iter().map(|&place| series.rows[place]).collect();
            scrutiny = Scrutiny { reference, usual, evidence, ..scrutiny };
        }
    }
    scrutiny
}

/// The variance, beyond chance, of the level of earlier stretches as long as the window. It is taken
/// from their 80th percentile, which an earlier incident does not move.
pub fn unrest(turns: &Turns, series: &Series, before: usize, length_ms: i64) -> f64 {
    let length = length_ms.clamp(HOUR_MS, DAY_MS);
    let usual = series.law.usual_level(series.total(0..before));
    let variance = series.law.variance_at(usual);
    let (mut stretches, mut start) = (Vec::new(), 0);
    let stretch_of = |row: &u32| turns.times[*row as usize] / length;
    for rows in series.rows[..before].chunk_by(|a, b| stretch_of(a) == stretch_of(b)) {
        stretches.push(series.total(start..start + rows.len()));
        start += rows.len();
    }
    // Chance is far from normal in a stretch that expects fewer events than this.
    stretches.retain(|total| total.weight >= 3.0);
    if stretches.len() < FEWEST_STRETCHES {
        return 0.0;
    }
    const AT_THE_80TH: f64 = 1.28;
    let by_chance = (AT_THE_80TH + 2.0 / (stretches.len() as f64).sqrt()).powi(2) * variance;
    let beyond = stretches.iter().map(|it| (it.level() - usual).powi(2) - by_chance / it.weight);
    let mut beyond = Vec::from_iter(beyond);
    beyond.sort_by(f64::total_cmp);
    beyond[(beyond.len() - 1) * 4 / 5].max(0.0) / AT_THE_80TH.powi(2)
}
