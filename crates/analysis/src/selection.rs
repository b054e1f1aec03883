//! Reads the filters and the period that pick samples, as people type them.

use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ToSpan};
use ttft_api::SelectionParams;
use ttft_question::{Selection, SiteId};
use ttft_sample::Invalid;
use ttft_transfer::read_time;

const FILTERS: usize = 20;

/// Exactly what was asked for: a bound that was not given is open.
pub fn read_selection(typed: &SelectionParams, site: SiteId) -> Result<Selection, Invalid> {
    if typed.filters.len() > FILTERS {
        return Err(Invalid(format!("there are more than {FILTERS} filters")));
    }
    let to = typed.to.as_deref().map(|to| read_moment("to", to)).transpose()?;
    let from = match (&typed.since, &typed.from) {
        (Some(_), Some(_)) => return Err(Invalid("give since or from, not both".into())),
        (Some(since), None) => Some(before(to.unwrap_or_else(now), since).map_or_else(
            || {
                read_time("since", since, None).map_err(|_| {
                    Invalid(format!("since must be like 30m, 24h or 7d, not {since:?}"))
                })
            },
            Ok,
        )?),
        (None, from) => from.as_deref().map(|from| read_moment("from", from)).transpose()?,
    };
    if from.is_some_and(|from| from >= to.unwrap_or_else(now)) {
        return Err(Invalid("from must be before to, which is now by default; a date alone means the start of that day".into()));
    }
    Ok(Selection {
        site,
        from,
        to,
        filters: typed.filters.iter().map(|filter| filter.parse()).collect::<Result<_, _>>()?,
    })
}

/// With both bounds, which are returned too. They default to the last 24 hours.
pub fn read_period(
    typed: &SelectionParams,
    site: SiteId,
) -> Result<(Selection, Timestamp, Timestamp), Invalid> {
    let selection = read_selection(typed, site)?;
    let to = selection.to.unwrap_or_else(now);
    let from = selection.from.unwrap_or(to - 24.hours());
    Ok((Selection { from: Some(from), to: Some(to), ..selection }, from, to))
}

/// The next whole millisecond, so that an exclusive bound takes in the newest sample.
fn now() -> Timestamp {
    Timestamp::UNIX_EPOCH + (Timestamp::now().as_millisecond() + 1).milliseconds()
}

pub fn read_moment(name: &str, typed: &str) -> Result<Timestamp, Invalid> {
    if typed.trim().eq_ignore_ascii_case("now") {
        return Ok(now());
    }
    // In a query string, the plus of an offset turns into a space unless it was escaped.
    let with_plus = typed
        .rsplit_once(' ')
        .and_then(|(time, offset)| read_time(name, &format!("{time}+{offset}"), None).ok());
    before(now(), typed).or(with_plus).map_or_else(|| read_time(name, typed, None), Ok)
}

/// A time to come, or how long from `now`.
pub fn read_end(name: &str, typed: &str, now: Timestamp) -> Result<Timestamp, Invalid> {
    let later = read_length(typed).and_then(|it| now.to_zoned(TimeZone::UTC).checked_add(it).ok());
    let end = later.map(|it| it.timestamp()).or_else(|| read_time(name, typed, None).ok());
    end.filter(|end| *end > now).ok_or_else(|| {
        Invalid(format!(
            "{name} must be like 2h or 30d, or a time to come like 2030-01-31T18:00Z, not {typed:?}"
        ))
    })
}

fn before(end: Timestamp, length: &str) -> Option<Timestamp> {
    let start = end.to_zoned(TimeZone::UTC).checked_sub(read_length(length)?.abs()).ok()?;
    Some(start.timestamp().max(Timestamp::UNIX_EPOCH))
}

/// Such as `24h`, `7 days` or `1mo`. A capital M could be minutes or months.
fn read_length(typed: &str) -> Option<Span> {
    Some(typed.trim()).filter(|length| !length.ends_with('M'))?.to_lowercase().parse().ok()
}
