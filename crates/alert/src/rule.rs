//! A whole rule: its condition, and the turns that it looks at.

use std::ops::Range;

use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp};
use ttft_api::RuleText;
use ttft_sample::{Dimension, Filter, Invalid, Number, plain_name};

use crate::inequality::{Inequality, Limit};
use crate::{Condition, Measure, Terms, burn, usual};

pub const DEFAULT_MIN_COUNT: u64 = 30;
const DEFAULT_WINDOW: SignedDuration = SignedDuration::from_mins(15);
const DAY: SignedDuration = SignedDuration::from_hours(24);
const FILTERS: usize = 5;

pub type Period = Range<Timestamp>;

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub when: Condition,
    pub filters: Vec<Filter>,
    pub by: Option<Dimension>,
    pub window: SignedDuration,
    pub min_count: u64,
    pub terms: Terms,
}

impl Rule {
    pub fn read(text: &RuleText, terms: Terms) -> Result<Self, Invalid> {
        if text.filters.len() > FILTERS {
            return Err(Invalid(format!("a rule has up to {FILTERS} filters")));
        }
        if text.min_count == Some(0) {
            return Err(Invalid::new("min_count", "must be at least 1"));
        }
        let by = text.by.as_deref().filter(|by| !matches!(plain_name(by).as_str(), "" | "none"));
        let when = text.when.parse()?;
        let is_burn = matches!(when, Condition::Burn(_));
        let usual_window = if is_burn { burn::USUAL_WINDOW } else { DEFAULT_WINDOW };
        let rule = Self {
            when,
            filters: text.filters.iter().map(|filter| filter.parse()).collect::<Result<_, _>>()?,
            by: by.map(str::parse).transpose()?.map(Dimension::in_full),
            window: text.window.as_deref().map_or(Ok(usual_window), read_window)?,
            min_count: text.min_count.unwrap_or(DEFAULT_MIN_COUNT),
            terms,
        };
        if is_burn && rule.window < burn::SHORTEST_WINDOW {
            let least = burn::SHORTEST_WINDOW;
            return Err(Invalid(format!("the window of a burn rate must be {least:#} or more")));
        }
        let filtered = rule.filters.iter().filter(|filter| filter.is_on_id()).map(Filter::subject);
        match filtered.chain(rule.by.iter().filter(|by| by.is_id()).map(ToString::to_string)).next()
        {
            Some(id) => Err(Invalid(format!("a rule cannot watch {id}, which is an id"))),
            None => Ok(rule),
        }
    }

    /// In one spelling, with the defaults filled in.
    pub fn text(&self) -> RuleText {
        RuleText {
            when: self.when.to_string(),
            filters: self.filters.iter().map(ToString::to_string).collect(),
            by: self.by.as_ref().map(ToString::to_string),
            window: Some(self.window_name()),
            min_count: Some(self.min_count),
        }
    }

    /// Whether its limit is one that no value is past, such as `errors > 100%`.
    pub fn can_never_fire(&self) -> bool {
        match self.when {
            Condition::Past(Inequality { measure, sign, limit: Limit::Fixed(limit) }) => {
                let most = if measure.unit().is_none() { 1.0 } else { f64::MAX };
                !sign.holds(Some(0.0), limit) && !sign.holds(Some(most), limit)
            }
            Condition::Burn(limit) => limit * self.terms.budget() >= 1.0,
            _ => false,
        }
    }

    /// What its questions are about, which for a share is the first token.
    pub fn metric(&self) -> Number {
        self.when.measure().and_then(Measure::metric).unwrap_or(Number::TtftMs)
    }

    pub(crate) fn window_name(&self) -> String {
        match self.window.as_mins() {
            minutes if minutes % 60 == 0 => format!("{}h", minutes / 60),
            minutes => format!("{minutes}m"),
        }
    }

    pub fn window_before(&self, end: Timestamp) -> Period {
        end - self.window..end
    }

    /// The periods that are judged with a window.
    pub fn other_periods(&self, window: &Period) -> Vec<Period> {
        match self.when {
            Condition::Past(Inequality { limit: Limit::Fixed(_), .. }) => Vec::new(),
            Condition::Past(_) | Condition::UnusualSilence => {
                usual::earlier_weeks(window, &self.terms.zone)
            }
            Condition::Burn(_) => {
                Vec::from([window.end - self.window / burn::SHORT_WINDOWS..window.end])
            }
            Condition::Silence => Vec::from([window.start - DAY..window.start]),
        }
    }
}

/// Such as `90m` or `7 days`.
pub fn read_length(typed: &str) -> Option<SignedDuration> {
    let span: Span = typed.trim().to_lowercase().parse().ok()?;
    span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()
}

fn read_window(typed: &str) -> Result<SignedDuration, Invalid> {
    read_length(typed)
        .filter(|window| window.is_positive() && *window <= DAY)
        .filter(|window| *window == SignedDuration::from_mins(window.as_mins()))
        .ok_or_else(|| {
            Invalid(format!("window must be whole minutes from 1m to 24h, not {typed:?}"))
        })
}
