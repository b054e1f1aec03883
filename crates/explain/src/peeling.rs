//! One change after another, each among the turns that those before it leave.

use crate::judging::{CLAIM, Change, Gauge, judge};
use crate::search::{Candidate, Search};
use crate::seeds::Seed;
use crate::series::Series;
use crate::side_by_side;
use crate::signal::Signal;
use crate::turns::Turns;

const MOST_CHANGES: usize = 4;
/// Rounds take time in proportion to the turns, so there are fewer among many.
const TURNS_PEELED: usize = 900_000;
/// A slice keeps a cause of its own, within a wider one, if it is this many times as badly off.
const FAR_WORSE: f64 = 2.5;
const FAR_WORSE_IN_ANOTHER_PHASE: f64 = 1.6;

/// One of the signals in which the same kind of change can show.
pub struct Track<'a> {
    pub search: Search<'a>,
    pub signal: &'a Signal,
    /// Of that signal.
    pub singles: Vec<Seed>,
}

impl<'a> Track<'a> {
    pub fn new(search: Search<'a>, signal: &'a Signal) -> Self {
        Self { singles: search.singles(signal), search, signal }
    }
}

struct Peeling<'a> {
    turns: &'a Turns,
    tracks: &'a [Track<'a>],
    gauge: Gauge<'a>,
}

/// Each change is with the number of its track.
type Found = Vec<(usize, Change)>;

/// Two slices that went bad together can pass for everyone, so the account that starts from the
/// best slice within the best is tried too.
pub fn changes(tracks: &[Track], gauge: Gauge) -> Vec<Change> {
    let peeling = Peeling { turns: tracks[0].search.turns, tracks, gauge };
    let bests = side_by_side(tracks, |it| claimed(it.search.best(it.signal, &it.singles)));
    let found = peeling.peel(bests.clone(), None);
    let others = found.first().filter(|(_, it)| it.from >= peeling.turns.too_early).and_then(
        |(track, wide)| {
            let Track { search, signal, .. } = &tracks[*track];
            let narrow = search.best_within(signal, &wide.candidate)?;
            let others = peeling.peel(bests, Some((*track, narrow)));
            let worth =
                |all: &Found| all.iter().map(|(_, it)| it.candidate.score - CLAIM).sum::<f64>();
            let is_better = others.len() > 1 && worth(&others) > worth(&found);
            (is_better && peeling.leaves_nothing(signal, wide, &others)).then_some(others)
        },
    );
    others.unwrap_or(found).into_iter().map(|(_, change)| change).collect()
}

fn claimed(candidate: Option<Candidate>) -> Option<Candidate> {
    candidate.filter(|candidate| candidate.score >= CLAIM)
}

impl Peeling<'_> {
    /// `bests` has each track's candidate. One that has none never gets one by losing turns.
    fn peel(
        &self,
        mut bests: Vec<Option<Candidate>>,
        mut first: Option<(usize, Candidate)>,
    ) -> Found {
        let (mut left, mut found) =
            (Vec::from_iter(self.tracks.iter().map(|it| it.signal.clone())), Found::new());
        let mut singles = Vec::from_iter(self.tracks.iter().map(|it| it.singles.clone()));
        for _ in 0..(TURNS_PEELED / self.turns.len()).clamp(MOST_CHANGES + 1, 8) {
            let each =
                bests.iter().enumerate().filter_map(|(track, best)| Some((track, best.clone()?)));
            let best = each.max_by(|a, b| a.1.score.total_cmp(&b.1.score));
            let Some((track, candidate)) = first.take().or(best) else { break };
            let change = judge(&self.tracks[track].search, self.gauge, &mut left[track], candidate);
            let Some(change) = change else {
                bests[track] =
                    claimed(self.tracks[track].search.best(&left[track], &singles[track]));
                continue;
            };
            left.iter_mut().for_each(|signal| signal.leave_out(&change.affected));
            let is_old = change.from < self.turns.too_early;
            self.add(&mut found, track, change);
            if is_old || found.len() == MOST_CHANGES {
                break;
            }
            let tracks = self.tracks;
            (bests, singles) = side_by_side(0..tracks.len(), |at| {
                let Some(search) = bests[at].as_ref().map(|_| &tracks[at].search) else {
                    return (None, Vec::new());
                };
                let singles = search.singles(&left[at]);
                (claimed(search.best(&left[at], &singles)), singles)
            })
            .into_iter()
            .unzip();
        }
        found
    }

    /// A change that turns out to be part of another is not told twice.
    fn add(&self, found: &mut Found, track: usize, mut new: Change) {
        let turns = self.turns;
        let is_alike = |a: &Change, b: &Change| a.size.effect.phase() == b.size.effect.phase();
        let same = found.iter_mut().find(|(_, old)| {
            let is_repeat = old.is_mostly_in(&new, turns) || new.is_next_to(old);
            is_repeat && new.is_mostly_in(old, turns) && is_alike(old, &new)
        });
        if let Some((_, old)) = same {
            old.recurs |= !old.is_next_to(&new);
            if old.is_next_to(&new) && old.is_mostly_in(&new, turns) {
                (old.from, old.to) =
                    (old.from.min(new.from), old.to.zip(new.to).map(|(a, b)| a.max(b)));
                old.affected.extend(new.affected);
            }
            return;
        }
        let count = found.len();
        found.retain(|(_, old)| {
            let times = if is_alike(old, &new) { FAR_WORSE } else { FAR_WORSE_IN_ANOTHER_PHASE };
            let is_far_worse = old.size.rise > times * new.size.rise
                && old.size.cost_ms > times * new.size.cost_ms;
            is_far_worse || !old.overlaps(&new) || !old.is_mostly_in(&new, turns)
        });
        if found.len() < count {
            let (search, mut signal) =
                (&self.tracks[track].search, self.tracks[track].signal.clone());
            found.iter().for_each(|(_, change)| signal.leave_out(&change.affected));
            let whole = search.fit(&signal, new.candidate.slice.clone(), &new.candidate.window);
            new = judge(search, self.gauge, &mut signal, whole).unwrap_or(new);
        }
        found.push((track, new));
    }

    /// Whether the wide one's turns that are in none of the others are as usual.
    fn leaves_nothing(&self, signal: &Signal, wide: &Change, others: &Found) -> bool {
        let slices = || others.iter().map(|(_, change)| &change.candidate.slice);
        let is_left = |row: &u32| !slices().any(|slice| slice.has(self.turns, *row));
        let series = Series::of(self.turns, signal, &wide.candidate.slice);
        let before = &series.rows[..series.place_of(wide.candidate.window.start)];
        let [rest, before] = [&wide.affected[..], before]
            .map(|it| Vec::from_iter(it.iter().copied().filter(is_left)));
        slices().any(|slice| *slice == wide.candidate.slice)
            || !rest.is_empty() && (self.gauge)(&rest, &before).cost_ms < wide.size.cost_ms / 3.0
    }
}
