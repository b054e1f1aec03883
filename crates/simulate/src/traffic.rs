//! Deals the samples out over time and among pages.

use std::collections::VecDeque;

use jiff::Timestamp;
use rand::Rng;
use ttft_sample::{Label, Number, Sample, SampleId};

use crate::Scenario;
use crate::dice::Dice;
use crate::page::Page;
use crate::rhythm::{HOUR_MS, Load, all_users_at};
use crate::turn::Turn;
use crate::world::BACKENDS;

/// How often a served user goes on, which makes three turns a page.
const GOES_ON: f64 = 0.67;
const GOES_ON_AFTER_FAILURE: f64 = 0.3;
const PAUSE_MS: i64 = 45_000;

pub struct Traffic {
    scenario: Scenario,
    dice: Dice,
    made: u64,
    /// Each hour's start, and the share of all traffic that is over by then. The end is the last.
    hours: Vec<(i64, f64)>,
    loads: [Load; BACKENDS.len()],
    /// Pages whose users will write again, with the earliest time for that.
    waiting: VecDeque<(i64, Page)>,
}

impl Traffic {
    pub(crate) fn new(scenario: Scenario) -> Self {
        let (mut at, end) = (scenario.start().as_millisecond(), scenario.end.as_millisecond());
        let (mut hours, mut so_far) = (vec![(at, 0.0)], 0.0);
        while at < end {
            let next = end.min((at / HOUR_MS + 1) * HOUR_MS);
            so_far += all_users_at(at / HOUR_MS) * (next - at) as f64;
            hours.push((next, so_far));
            at = next;
        }
        hours.iter_mut().for_each(|(_, share)| *share /= so_far);
        Self {
            dice: Dice::of(scenario.seed),
            scenario,
            made: 0,
            hours,
            loads: std::array::from_fn(Load::of),
            waiting: VecDeque::new(),
        }
    }

    /// Each sample has an equal share of the traffic, and falls anywhere within it.
    fn next_millisecond(&mut self) -> Option<i64> {
        let share = (self.made as f64 + self.dice.uniform()) / self.scenario.samples as f64;
        let after = self.hours.partition_point(|&(_, over)| over <= share);
        let after = after.min(self.hours.len() - 1).checked_sub(1)?;
        let [(start, before), (end, over)] = [self.hours[after], self.hours[after + 1]];
        Some(
            (start + ((share - before) / (over - before) * (end - start) as f64) as i64)
                .min(end - 1),
        )
    }
}

impl Iterator for Traffic {
    type Item = Sample;

    fn next(&mut self) -> Option<Sample> {
        if self.made == self.scenario.samples {
            return None;
        }
        let now = self.next_millisecond()?;
        self.made += 1;
        let (start, end) = (self.hours[0].0, self.scenario.end.as_millisecond());
        let conditions = self.scenario.conditions_at((now - start) as f64 / (end - start) as f64);
        let (dice, hour) = (&mut self.dice, now / HOUR_MS);
        let mut page = (self.waiting.pop_front_if(|(due, _)| *due <= now))
            .map_or_else(|| Page::open(dice, hour, conditions), |(_, page)| page);

        let mut sample =
            Sample::new(SampleId(dice.0.random()), Timestamp::from_millisecond(now).ok()?);
        page.describe(&mut sample);
        let load = self.loads[page.place.backend].at(hour);
        Turn { dice, conditions, page: &mut page, sample: &mut sample }.play(load);

        let was_served = sample[Label::Outcome].as_deref() == Some("ok");
        page.last_wait_ms = sample[Number::FinalAnswerMs];
        let doublings = page.last_wait_ms.map_or(0.0, |wait| (wait / 1_000.0).log2());
        let goes_on = GOES_ON - conditions.deterrence * doublings;
        if dice.chance(if was_served { goes_on } else { GOES_ON_AFTER_FAILURE }) {
            self.waiting.push_back((now + PAUSE_MS, page));
        }
        Some(sample)
    }
}
