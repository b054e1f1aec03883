//! What a site's settings mean for its rules, its error budget and its weeks.

use jiff::civil::{Date, Weekday};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use ttft_api::SiteSettings;

/// On Monday, when people are back at work.
const WEEK_IS_TOLD_AT: i8 = 9;

#[derive(Clone, Debug, PartialEq)]
pub struct Terms {
    pub zone: TimeZone,
    pub goodput_target: f64,
}

impl Terms {
    pub fn of(settings: &SiteSettings) -> Self {
        let zone = DateTimeParser::new().parse_time_zone(&settings.timezone);
        Self { zone: zone.unwrap_or(TimeZone::UTC), goodput_target: settings.goodput_target }
    }

    /// The share of turns that may miss the objectives.
    pub fn budget(&self) -> f64 {
        ((1.0 - self.goodput_target) * 1e9).round() / 1e9
    }

    /// The Monday of the latest week whose summary is due.
    pub fn last_week(&self, now: Timestamp) -> Date {
        let day = (self.zone.to_datetime(now) - WEEK_IS_TOLD_AT.hours()).date();
        day - (day.weekday().since(Weekday::Monday) + 7).days()
    }

    pub fn start_of(&self, day: Date) -> Timestamp {
        day.to_zoned(self.zone.clone()).expect("it is near today").timestamp()
    }
}

impl Default for Terms {
    fn default() -> Self {
        Self::of(&SiteSettings::default())
    }
}
