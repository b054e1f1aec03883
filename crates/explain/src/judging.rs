//! Whether a candidate is a change that someone should be told of.

use std::ops::Range;

use foldhash::HashSet;
use ttft_sample::Number;

use crate::effect::Effect;
use crate::facet::Term;
use crate::law::Law;
use crate::onset::{onset, rollout};
use crate::scrutiny::{Scrutiny, against_rhythm, unrest};
use crate::search::{Candidate, Search};
use crate::series::{Series, Slice};
use crate::signal::Signal;
use crate::turns::Turns;
use crate::{DAY_MS, HOUR_MS};

/// The score that a claim needs. The benchmark's healthy sites set it.
pub const CLAIM: f64 = 4.5;
/// And the evidence that it needs once the site's unrest counts as chance.
const BEYOND_UNREST: f64 = 7.0;
/// Any server's speed wanders by this share, though its earlier turns may be too few to show it.
const LEAST_UNREST: f64 = 0.03;
const FEWEST_VISITS: usize = 7;
/// A slice that stands out from its first turns on, before the period, has not changed.
const FEWEST_BEFORE: usize = 30;
/// A rise smaller than this may be the rhythm, at a time for which that is not known.
const WITHIN_A_RHYTHM: f64 = 0.2;
/// And so may one this large at the server, if there is more traffic than the day before.
const WITHIN_A_BUSY_DAY: f64 = 0.5;

pub struct Change {
    pub candidate: Candidate,
    /// In milliseconds since 1970. There is no end while it lasts.
    pub from: i64,
    pub to: Option<i64>,
    /// The slice's rows in that time.
    pub affected: Vec<u32>,
    pub size: Size,
    /// The value whose first turns it began with.
    pub rollout: Option<Term>,
    pub knows_the_hour: bool,
    pub knows_the_day: bool,
    /// The same has happened at another time of the period.
    pub recurs: bool,
}

pub struct Size {
    pub effect: Effect,
    /// For each affected turn: the waiting that it comes to, and the rise as a share of the usual.
    pub cost_ms: f64,
    pub rise: f64,
    pub is_notable: bool,
}

/// Tells the size of a change from the affected rows and those that they are held against.
pub type Gauge<'a> = &'a dyn Fn(&[u32], &[u32]) -> Size;

/// What does not stand up is taken as usual in `signal` from then on.
pub fn judge(
    search: &Search,
    gauge: Gauge,
    signal: &mut Signal,
    candidate: Candidate,
) -> Option<Change> {
    let (turns, law) = (search.turns, signal.law);
    let series = Series::of(turns, signal, &candidate.slice);
    let places = Some(series.places_of(&candidate.window)).filter(|places| !places.is_empty())?;
    let (inside, rows) = (series.total(places.clone()), &series.rows[places.clone()]);
    let scrutiny = against_rhythm(turns, &series, &places);
    let size = gauge(rows, &scrutiny.reference);

    // What is usual for an hour is itself only an estimate, from so many days.
    let share = rows.len() as f64 / candidate.window.len() as f64;
    let evidence = scrutiny.evidence
        / (1.0 + share / turns.days_taught().max(1.0))
        / signal.dispersion(&series.rows[..places.start]);
    let rise = inside.level() - law.usual_level(scrutiny.usual);
    let least_unrest =
        if law == Law::Normal { (rise * LEAST_UNREST / size.rise).powi(2) } else { 0.0 };
    let variance = rise * rise / (2.0 * evidence)
        + greater_unrest(turns, signal, &series, &places).max(least_unrest);
    let visits = HashSet::from_iter(rows.iter().map(|&row| turns.visits.ids[row as usize]));
    let in_period = series.place_of(turns.first).clamp(places.start, places.end)..places.end;
    let rollout = rollout(turns, &series, &places);
    let may_be_rhythm =
        !scrutiny.knows_the_day && rollout.is_none() && fits_a_rhythm(turns, size.effect, rows);
    let holds = size.is_notable
        && !may_be_rhythm
        && (rows[0] as usize >= turns.first || places.start >= FEWEST_BEFORE)
        && visits.len() >= FEWEST_VISITS
        && candidate.score - candidate.evidence + evidence >= CLAIM
        && rise * rise / (2.0 * variance) >= BEYOND_UNREST
        && law.evidence(series.total(in_period), scrutiny.usual) >= 2.0;
    if !holds {
        signal.excuse(rows, law.usual_level(series.total(0..places.start)), inside.level());
        return None;
    }

    let time = |place: usize| series.rows.get(place).map(|&row| turns.times[row as usize]);
    let from = match rollout {
        _ if search.is_given => time(places.start)?,
        Some(term) => turns.times[turns.value(term).rolled_out_at],
        None => onset(turns, &series, &places),
    };
    let last = time(places.end - 1)?;
    let to =
        time(places.end).or(series.is_gone.then_some(last)).map(|next| next.midpoint(last) + 1);
    let start = series.place_of(turns.times.partition_point(|&time| time < from));
    let affected = series.rows[start.clamp(series.earliest, places.start)..places.end].into();
    let Scrutiny { knows_the_hour, knows_the_day, .. } = scrutiny;
    Some(Change {
        candidate,
        from,
        to,
        affected,
        size,
        rollout,
        knows_the_hour,
        knows_the_day,
        recurs: false,
    })
}

fn fits_a_rhythm(turns: &Turns, effect: Effect, rows: &[u32]) -> bool {
    let Effect::Slower { rise, phase } = effect else { return false };
    let [start, end] = [rows[0], rows[rows.len() - 1]].map(|row| turns.times[row as usize]);
    let is_busier = start - DAY_MS >= turns.times[0]
        && turns.samples_in(start..end) > 1.15 * turns.samples_in(start - DAY_MS..end - DAY_MS);
    let is_of_load =
        matches!(phase, None | Some(Number::WaitMs | Number::QueueMs | Number::PrefillMs));
    rise < if is_busier && is_of_load { WITHIN_A_BUSY_DAY } else { WITHIN_A_RHYTHM }
}

/// A slice with few turns cannot show its own, but shares everyone's.
fn greater_unrest(turns: &Turns, signal: &Signal, series: &Series, places: &Range<usize>) -> f64 {
    let [first, last] = [places.start, places.end - 1].map(|place| series.rows[place] as usize);
    let everyone = Series::of(turns, signal, &Slice::default());
    let of =
        |it: &Series| unrest(turns, it, it.place_of(first), turns.times[last] - turns.times[first]);
    of(series).max(of(&everyone))
}

impl Change {
    fn end(&self) -> i64 {
        self.to.unwrap_or(i64::MAX)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.from < other.end() && other.from < self.end()
    }

    pub fn is_next_to(&self, other: &Self) -> bool {
        self.from - HOUR_MS < other.end() && other.from - HOUR_MS < self.end()
    }

    /// Whether four in five of its turns are of the other's slice.
    pub fn is_mostly_in(&self, other: &Self, turns: &Turns) -> bool {
        let shared = self.affected.iter().filter(|&&row| other.candidate.slice.has(turns, row));
        5 * shared.count() >= 4 * self.affected.len()
    }
}
