//! What a rule says of one group at one moment.

use std::fmt::Display;

use ttft_api::{Reading, Standing};

use crate::inequality::{Inequality, Limit};
use crate::measure::turns;
use crate::{Condition, Measure, Rule, Turns, usual};

impl Rule {
    /// `before` has an entry for each of [`Self::other_periods`].
    pub fn judge(&self, now: &Turns, before: &[Turns], is_firing: bool) -> Reading {
        match self.when {
            Condition::Past(inequality @ Inequality { limit: Limit::Fixed(limit), .. }) => {
                self.judge_against(inequality, limit, now)
            }
            Condition::Past(inequality) => self.judge_value(inequality, now, before),
            Condition::Burn(limit) => self.judge_burn(limit, now, &before[0]),
            Condition::Silence | Condition::UnusualSilence => {
                self.judge_silence(now.samples, usual::samples(before), is_firing)
            }
        }
    }

    fn judge_against(&self, inequality: Inequality, limit: f64, now: &Turns) -> Reading {
        if inequality.measure == Measure::Waiting {
            return judge_waiting(inequality, limit, now);
        }
        let mut reading = self.judge_value(inequality, now, &[]);
        if let Some(overrun) = inequality.measure.overrun(now, self.min_count) {
            let standing = if overrun.is_sure { Standing::Breached } else { Standing::Borderline };
            reading.standing = reading.standing.min(standing);
            reading.summary = format!("{} {}", reading.summary, overrun.sentence);
        }
        reading
    }

    fn judge_value(&self, inequality: Inequality, now: &Turns, before: &[Turns]) -> Reading {
        let Inequality { measure, sign, limit } = inequality;
        let ((estimate, count), window) = (measure.of(now), self.window_name());
        if count < self.min_count {
            return self.too_few(measure, count);
        }
        let (limit, usual, doubt) = match limit {
            Limit::Fixed(limit) => (Some(limit), None, 0.0),
            Limit::TimesUsual(times) => usual::measure((measure, sign), before, self.min_count)
                .map(|usual| (Some(times * usual.value), Some(usual.value), times * usual.doubt))
                .unwrap_or_default(),
        };
        let standing = match limit {
            None => Standing::TooFew,
            Some(limit) if sign.surely_holds(estimate, limit, doubt) => Standing::Breached,
            Some(limit) if sign.holds(estimate.value, limit) => Standing::Borderline,
            Some(_) => Standing::Within,
        };
        let against = match [limit, usual].map(|value| value.map(|value| measure.show(value, 2))) {
            [None, _] => "Earlier weeks have too few turns to tell what is usual".into(),
            [Some(limit), None] => format!("The limit is {limit}"),
            [Some(limit), Some(usual)] => format!("Usual is {usual}, and the limit {limit}"),
        };
        let found = measure.describe(estimate, count);
        let summary = format!("{measure} in the last {window}: {found}. {against}.");
        let ttft_stats::Estimate { value, low, high } = estimate;
        Reading { standing, summary, count, value, low, high, limit, usual }
    }

    pub(crate) fn too_few(&self, subject: impl Display, count: u64) -> Reading {
        let (found, window, needed) = (turns(count), self.window_name(), self.min_count);
        let summary = format!("{subject}: {found} in the last {window}, of {needed} needed.");
        Reading { summary, count, ..Reading::default() }
    }

    fn judge_silence(&self, count: u64, expected: u64, is_firing: bool) -> Reading {
        // One model or release may be gone for good, but a silent site is broken however long it lasts.
        let is_expected = expected >= self.min_count || (is_firing && self.by.is_none());
        let (standing, though) = match count {
            0 if is_expected => (Standing::Breached, String::new()),
            0 => (Standing::TooFew, format!(", of {} needed", self.min_count)),
            _ => (Standing::Within, String::new()),
        };
        let is_weekly = self.when == Condition::UnusualSilence;
        let when = if is_weekly { "at this time in a usual week" } else { "in the day before" };
        let (found, window) = (turns(count), self.window_name());
        Reading {
            standing,
            summary: format!("{found} in the last {window}, and {expected} {when}{though}."),
            count,
            usual: is_weekly.then_some(expected as f64),
            ..Reading::default()
        }
    }
}

/// It is a count and no estimate, so it needs no least number of turns.
fn judge_waiting(Inequality { measure, sign, .. }: Inequality, limit: f64, now: &Turns) -> Reading {
    let (ttft_stats::Estimate { value, low, high }, count) = measure.of(now);
    Reading {
        standing: if sign.holds(value, limit) { Standing::Breached } else { Standing::Within },
        summary: format!("{} waiting now, for 10 s or more. The limit is {limit}.", turns(count)),
        limit: Some(limit),
        usual: None,
        count,
        value,
        low,
        high,
    }
}
