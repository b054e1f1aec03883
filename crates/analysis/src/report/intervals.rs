//! Cuts a period into the intervals of a time series, by the clock and the calendar.

use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ToSpan, Unit};
use ttft_sample::Invalid;

const MOST_INTERVALS: usize = 5_000;
/// Intervals are counted from here, so that they stay put as a period slides. It is a Monday.
const ORIGIN: Date = date(2001, 1, 1);

/// The start of each interval that overlaps the period, and then the end of the last.
pub fn edges(
    length: &str,
    zone: TimeZone,
    from: Timestamp,
    to: Timestamp,
) -> Result<Vec<Timestamp>, Invalid> {
    let length = Length::read(length).ok_or_else(|| {
        Invalid(format!("interval must be like 30s, 5m, 1h, 1d, 1w or 1mo, not {length:?}"))
    })?;
    let mut edges = Vec::new();
    for edge in length.edges_from(from, &zone).into_iter().flatten().take(MOST_INTERVALS + 1) {
        edges.push(edge);
        if edge >= to {
            return Ok(edges);
        }
    }
    Err(Invalid(format!(
        "that makes more than {MOST_INTERVALS} intervals; give a longer interval or a shorter period"
    )))
}

#[derive(Clone, Copy)]
enum Length {
    Seconds(i64),
    Days(i64),
    Months(i64),
}

impl Length {
    fn read(typed: &str) -> Option<Self> {
        // A capital M could be minutes or months.
        let text = Some(typed.trim()).filter(|text| !text.ends_with('M'))?.to_lowercase();
        let span: Span = text.parse().or_else(|_| format!("1 {text}").parse()).ok()?;
        let months = 12 * i64::from(span.get_years()) + i64::from(span.get_months());
        let days = 7 * i64::from(span.get_weeks()) + i64::from(span.get_days());
        let seconds = span.years(0).months(0).weeks(0).days(0).total(Unit::Second).ok()?;
        match (months, days, seconds as i64) {
            _ if seconds.fract() != 0.0 => None,
            (1..=120, 0, 0) => Some(Self::Months(months)),
            (0, 1..=3_660, 0) => Some(Self::Days(days)),
            (0, 0, seconds @ 1..=316_224_000) => Some(Self::Seconds(seconds)),
            _ => None,
        }
    }

    /// From the last one that is not after `from`.
    fn edges_from(
        self,
        from: Timestamp,
        zone: &TimeZone,
    ) -> Option<impl Iterator<Item = Timestamp>> {
        let (offset, day) = (zone.to_offset(from), zone.to_datetime(from).date());
        let origin = offset.to_timestamp(ORIGIN.into()).ok()?.as_second();
        let (elapsed, step) = match self {
            Self::Seconds(step) => (from.as_second() - origin, step),
            Self::Days(step) => (day.since(ORIGIN).ok()?.get_days().into(), step),
            Self::Months(step) => {
                (12 * i64::from(day.year() - ORIGIN.year()) + i64::from(day.month() - 1), step)
            }
        };
        let midnight = |after: Span| {
            Some(ORIGIN.checked_add(after).ok()?.to_zoned(zone.clone()).ok()?.timestamp())
        };
        Some((elapsed.div_euclid(step)..).map_while(move |steps| match self {
            Self::Seconds(_) => Timestamp::from_second(origin + steps * step).ok(),
            Self::Days(_) => midnight((steps * step).days()),
            Self::Months(_) => midnight((steps * step).months()),
        }))
    }
}
