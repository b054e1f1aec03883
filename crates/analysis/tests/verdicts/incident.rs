//! An incident, planted in a healthy site's last day, and whether an explanation has it right.

use std::ops::Range;

use jiff::{SignedDuration, Timestamp};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use ttft_api::{Cause, CauseKind};
use ttft_sample::{Dimension, Filter, Number, Sample};

use crate::memory::page_hash;
use crate::worlds::{DAY, HOUR, HealthySite, fail, lengthen};

const DIMENSIONS: &str =
    "backend model route country browser os device cache tag.plan tag.customer";
const PHASES: [Number; 8] = {
    use Number::*;
    [AppMs, TlsMs, WaitMs, RenderMs, QueueMs, RetrievalMs, PrefillMs, TransitMs]
};
const SHARES: Range<f64> = 0.03..0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Harm {
    /// By this share of the wait.
    Slower(f64),
    Failing(f64),
    /// The slow model's share is this many times what it is at other times.
    Mix(f64),
}

#[derive(Clone, Debug)]
pub struct Incident {
    pub harm: Harm,
    pub filters: Vec<Filter>,
    pub phase: Number,
    pub from: Timestamp,
    pub to: Option<Timestamp>,
    /// How long it takes to reach its full size.
    pub ramp: SignedDuration,
    /// Every turn gets the same milliseconds, and not a share of its own wait.
    pub is_even: bool,
}

pub fn last_day(site: &HealthySite) -> &[Sample] {
    &site.samples[site.samples.partition_point(|it| it.time < site.end - DAY)..]
}

pub fn picks(filters: &[Filter], sample: &Sample) -> bool {
    filters.iter().all(|filter| filter.passes(sample))
}

/// At most 5,000 of the last day's turns.
fn glimpse(site: &HealthySite) -> Vec<&Sample> {
    last_day(site).iter().step_by(last_day(site).len() / 5_000 + 1).collect()
}

/// Each filter takes out at least a quarter of the turns that the others pick, or it could not be told.
pub fn any_slice(site: &HealthySite, dimensions: usize, dice: &mut StdRng) -> Vec<Filter> {
    let all = Vec::from_iter(DIMENSIONS.split(' ').map(|name| name.parse::<Dimension>().unwrap()));
    let turns = glimpse(site);
    let share = |filters: &[Filter]| {
        turns.iter().filter(|it| picks(filters, it)).count() as f64 / turns.len() as f64
    };
    loop {
        let example = turns.choose(dice).unwrap();
        let filter =
            |it: &Dimension| Some(Filter::among(it.clone(), vec![Some(it.of(example)?.into())]));
        let filters: Option<Vec<_>> = all.choose_multiple(dice, dimensions).map(filter).collect();
        let Some(filters) = filters else { continue };
        let matters = |at: usize| {
            share(&filters) < 0.75 * share(&[&filters[..at], &filters[at + 1..]].concat())
        };
        if dimensions == 0 || SHARES.contains(&share(&filters)) && (0..dimensions).all(matters) {
            return filters;
        }
    }
}

impl Incident {
    /// A step that takes in so many of the slice's turns. `None` if the day has too few.
    pub fn over(
        site: &HealthySite,
        harm: Harm,
        filters: Vec<Filter>,
        turns: usize,
        dice: &mut StdRng,
    ) -> Option<Self> {
        let times = last_day(site).iter().filter(|it| picks(&filters, it)).map(|it| it.time);
        let times = Vec::from_iter(times.filter(|time| *time > site.end - DAY + HOUR / 2));
        let latest = times.len().checked_sub(turns + 1)?;
        let has_ended = dice.random_bool(0.5) && latest > turns;
        let start = if has_ended { dice.random_range(0..latest - turns) } else { latest };
        Some(Self {
            harm,
            filters,
            phase: *PHASES.choose(dice).unwrap(),
            from: times[start + 1]
                - times[start + 1].duration_since(times[start]).mul_f64(dice.random()),
            to: has_ended.then(|| times[start + turns + 1]),
            ramp: SignedDuration::ZERO,
            is_even: dice.random_bool(0.5),
        })
    }

    /// From 0 outside the incident to 1 at its full size.
    fn strength_at(&self, time: Timestamp) -> f64 {
        let is_on = time >= self.from && self.to.is_none_or(|to| time < to);
        if is_on {
            (time.duration_since(self.from).as_secs_f64() / self.ramp.as_secs_f64()).min(1.0)
        } else {
            0.0
        }
    }

    /// What becomes of each sample. Those that change are made in `planted`.
    pub fn plant<'a>(
        &self,
        samples: Vec<&'a Sample>,
        planted: &'a mut Vec<Sample>,
    ) -> Vec<&'a Sample> {
        let dice = &mut StdRng::seed_from_u64(self.from.as_second() as u64);
        let is_hit = |it: &Sample| self.strength_at(it.time) > 0.0 && picks(&self.filters, it);
        if let Harm::Mix(times) = self.harm {
            // Its visits are thinned at all other times, by what makes its share so many times smaller.
            let share = samples.iter().filter(|it| picks(&self.filters, it)).count() as f64
                / samples.len() as f64;
            let usually_kept = (1.0 - share) / (times - share);
            let is_kept = |it: &&Sample| {
                let kept = usually_kept + (1.0 - usually_kept) * self.strength_at(it.time);
                !picks(&self.filters, it) || ((page_hash(it) >> 32) as f64) < kept * 2_f64.powi(32)
            };
            return samples.into_iter().filter(is_kept).collect();
        }
        planted.extend(samples.iter().filter(|it| is_hit(it)).map(|&it| it.clone()));
        let mut waits = Vec::from_iter(planted.iter().filter_map(|it| it[Number::TtftMs]));
        waits.sort_by(f64::total_cmp);
        for sample in planted.iter_mut() {
            match (self.harm, sample[Number::TtftMs], self.strength_at(sample.time)) {
                (Harm::Slower(rise), Some(own), strength) => {
                    let wait = if self.is_even { waits[waits.len() / 2] } else { own };
                    lengthen(sample, self.phase, wait * rise * strength);
                }
                (Harm::Failing(share), _, strength) if dice.random_bool(share * strength) => {
                    fail(sample)
                }
                _ => {}
            }
        }
        let mut planted = planted.iter();
        samples
            .into_iter()
            .map(|it| if is_hit(it) { planted.next().unwrap() } else { it })
            .collect()
    }

    /// Other filters will do if they are no more, and pick the very same turns.
    pub fn is_picked_by(&self, filters: &[String], site: &HealthySite) -> bool {
        let filters =
            Vec::from_iter(filters.iter().map(|filter| filter.parse::<Filter>().unwrap()));
        let agree = |it: &&Sample| picks(&filters, it) == picks(&self.filters, it);
        filters.len() <= self.filters.len() && glimpse(site).iter().all(agree)
    }

    /// The slice, the kind and the phase.
    pub fn is_told_by(&self, cause: &Cause, site: &HealthySite) -> bool {
        let (kind, phase) = match self.harm {
            Harm::Slower(_) => (CauseKind::Slower, Some(self.phase.name())),
            Harm::Failing(_) => (CauseKind::Failing, None),
            Harm::Mix(_) => (CauseKind::Mix, None),
        };
        (cause.kind, cause.phase.as_deref()) == (kind, phase)
            && self.is_picked_by(&cause.filters, site)
    }

    pub fn began_near(&self, time: Timestamp) -> bool {
        time.duration_since(self.from).abs() <= HOUR / 2
    }
}
