//! The parameters that pick samples, shared by reports, listings and deletion.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp, ToSpan};
use serde::Deserialize;
use ttft_sample::{Invalid, Number, Unit};
use ttft_store::{Selection, SiteId};
use ttft_transfer::read_time;
use utoipa::IntoParams;

const FILTERS: usize = 20;

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SelectionParams {
    /// Repeatable: `model:gpt-4o`, `country:de,fr`, `cache!=miss`, or `release:` for samples without one.
    #[serde(default, rename = "where")]
    #[param(required = false)]
    pub filters: Vec<String>,
    /// How far back from `to`, such as `24h` or `7d`.
    pub since: Option<String>,
    /// The start, included. A time without a zone is in UTC.
    pub from: Option<String>,
    /// The end, not included.
    pub to: Option<String>,
}

impl SelectionParams {
    /// Exactly what was asked for: a bound that was not given is open.
    pub fn open(&self, site: SiteId) -> Result<Selection, Invalid> {
        if self.filters.len() > FILTERS {
            return Err(Invalid(format!("there are more than {FILTERS} filters")));
        }
        let to = self.to.as_deref().map(|to| read_moment("to", to)).transpose()?;
        let from = match (&self.since, &self.from) {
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
            filters: self.filters.iter().map(|filter| filter.parse()).collect::<Result<_, _>>()?,
        })
    }

    /// With both bounds, which are returned too. They default to the last 24 hours.
    pub fn bounded(&self, site: SiteId) -> Result<(Selection, Timestamp, Timestamp), Invalid> {
        let selection = self.open(site)?;
        let to = selection.to.unwrap_or_else(now);
        let from = selection.from.unwrap_or(to - 24.hours());
        Ok((Selection { from: Some(from), to: Some(to), ..selection }, from, to))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct MetricParam {
    /// Any duration; `ttft_ms` by default.
    metric: Option<String>,
}

impl MetricParam {
    pub fn duration(&self) -> Result<Number, Invalid> {
        let metric = super::report::read_metric(&self.metric)?;
        if metric.unit() == Unit::Milliseconds {
            Ok(metric)
        } else {
            Err(Invalid::new("metric", "must be a duration, such as ttft_ms"))
        }
    }
}

/// Cuts a bounded selection into at most this many equal slices, each at least a minute long.
/// Returns the cuts and the slices' length.
pub fn equal_cuts(selection: &Selection, most_slices: i64) -> (Vec<Timestamp>, SignedDuration) {
    let from = selection.from.unwrap_or_default();
    let length = selection.to.unwrap_or(from).duration_since(from);
    let slices = length.as_mins().clamp(1, most_slices);
    let slice = SignedDuration::from_millis(length.as_millis() as i64 / slices);
    ((1..slices as i32).map(|at| from + slice * at).collect(), slice)
}

/// The next whole millisecond, so that an exclusive bound takes in the newest sample.
fn now() -> Timestamp {
    Timestamp::UNIX_EPOCH + (Timestamp::now().as_millisecond() + 1).milliseconds()
}

fn read_moment(name: &str, typed: &str) -> Result<Timestamp, Invalid> {
    if typed.trim().eq_ignore_ascii_case("now") {
        return Ok(now());
    }
    // In a query string, the plus of an offset turns into a space unless it was escaped.
    let with_plus = typed
        .rsplit_once(' ')
        .and_then(|(time, offset)| read_time(name, &format!("{time}+{offset}"), None).ok());
    before(now(), typed).or(with_plus).map_or_else(|| read_time(name, typed, None), Ok)
}

/// `end` less a length of time such as `24h`, `7 days` or `1mo`.
fn before(end: Timestamp, length: &str) -> Option<Timestamp> {
    // A capital M could be minutes or months.
    let span: Span =
        Some(length.trim()).filter(|length| !length.ends_with('M'))?.to_lowercase().parse().ok()?;
    let start = end.to_zoned(TimeZone::UTC).checked_sub(span.abs()).ok()?.timestamp();
    Some(start.max(Timestamp::UNIX_EPOCH))
}
