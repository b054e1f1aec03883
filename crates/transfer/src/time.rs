//! Moments as people and spreadsheets write them. One without a zone is in UTC.

use std::str::FromStr;

use jiff::Timestamp;
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;
use ttft_sample::{Invalid, plain_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl FromStr for DateOrder {
    type Err = Invalid;

    fn from_str(typed: &str) -> Result<Self, Invalid> {
        match plain_name(typed).as_str() {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            _ => Err(Invalid::new("dates", "must be dmy or mdy")),
        }
    }
}

const CLEAR_DATES: [&str; 13] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d.%m.%y",
    "%d.%m.%Y",
    "%d %B %Y",
    "%d %b %Y",
    "%d-%b-%y",
    "%d-%b-%Y",
    "%B %d, %Y",
    "%b %d, %Y",
    "%B %d %Y",
    "%b %d %Y",
];
const DAY_FIRST_DATES: [&str; 3] = ["%d/%m/%y", "%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST_DATES: [&str; 3] = ["%m/%d/%y", "%m/%d/%Y", "%m-%d-%Y"];
const CLOCKS: [&str; 5] = ["", "%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f %p", "%I:%M %p"];
const ZONES: [&str; 5] = ["", "Z", " UTC", " %:z", " %z"];

/// `name` is what an error calls the value. The result is cut to the millisecond.
pub fn read_time(name: &str, typed: &str, order: Option<DateOrder>) -> Result<Timestamp, Invalid> {
    let text = typed.trim();
    let in_order = |wanted, dates: &[&str]| {
        order.is_none_or(|order| order == wanted).then(|| read_as(text, dates))?
    };
    let time = match text
        .parse()
        .ok()
        .or_else(|| read_unix_time(text))
        .or_else(|| read_as(text, &CLEAR_DATES))
    {
        Some(time) => Some(time),
        None => match (
            in_order(DateOrder::DayFirst, &DAY_FIRST_DATES),
            in_order(DateOrder::MonthFirst, &MONTH_FIRST_DATES),
        ) {
            (Some(day_first), Some(month_first)) if day_first != month_first => {
                let fix = "write it as year-month-day or, in an import, set dates to dmy or mdy";
                return Err(Invalid::new(
                    name,
                    format!("{text:?} could start with the day or the month; {fix}"),
                ));
            }
            (day_first, month_first) => day_first.or(month_first),
        },
    };
    (time.filter(|time| *time >= Timestamp::UNIX_EPOCH))
        .and_then(|time| Timestamp::from_millisecond(time.as_millisecond()).ok())
        .ok_or_else(|| {
            Invalid::new(name, format!("must be a time such as 2026-12-01T09:30:00Z, not {text:?}"))
        })
}

/// Seconds have ten digits and milliseconds thirteen, from 2001 to 2286.
fn read_unix_time(text: &str) -> Option<Timestamp> {
    match (text.len(), text.parse().ok()?) {
        (10, seconds) => Timestamp::from_second(seconds).ok(),
        (13, milliseconds) => Timestamp::from_millisecond(milliseconds).ok(),
        _ => None,
    }
}

fn read_as(text: &str, dates: &[&str]) -> Option<Timestamp> {
    dates.iter().find_map(|date| {
        let (date, length) = BrokenDownTime::parse_prefix(date, text).ok()?;
        let rest = text.get(length..)?;
        let clock = rest.trim_start_matches(['T', 't', ',', ' ']);
        // Without a gap, the "clock" is the end of a longer year.
        if !rest.is_empty() && clock.len() == rest.len() {
            return None;
        }
        let mut formats =
            ZONES.iter().flat_map(|zone| CLOCKS.map(|clock| format!("{clock}{zone}")));
        let clock = formats.find_map(|format| BrokenDownTime::parse(format, clock).ok())?;
        let moment = date
            .to_date()
            .ok()
            .filter(|date| date.year() >= 1970)?
            .to_datetime(clock.to_time().ok()?);
        clock.offset().unwrap_or(Offset::UTC).to_timestamp(moment).ok()
    })
}
