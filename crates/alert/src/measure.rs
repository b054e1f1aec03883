//! The number that a rule watches: a percentile, a share of the turns, or how many are waiting.

use std::fmt;
use std::str::FromStr;

use ttft_sample::{Invalid, MoreIs, Number, Unit};
use ttft_stats::{Confidence, Estimate, Percentile, range};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Percentile(Percentile, Number),
    Goodput,
    Errors,
    Abandoned,
    /// Before this wait had ended.
    GaveUp(Number),
    /// At this moment.
    Waiting,
}

/// What a report says of one group in one period.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turns {
    pub samples: u64,
    pub errors: u64,
    pub abandoned: u64,
    /// Those that met or missed the objectives, and those that met them.
    pub judged: u64,
    pub good: u64,
    /// Those that have the measure's metric, and its percentile among them.
    pub measured: u64,
    pub percentile: Estimate,
    /// Those that lack it because the user left first, and because of that or a failure.
    pub gave_up: u64,
    pub unserved: u64,
}

pub(crate) struct Overrun {
    pub is_sure: bool,
    pub sentence: String,
}

impl Measure {
    pub fn percentile(self) -> Option<(Percentile, Number)> {
        match self {
            Self::Percentile(percentile, metric) => Some((percentile, metric)),
            _ => None,
        }
    }

    pub fn metric(self) -> Option<Number> {
        match self {
            Self::Percentile(_, metric) | Self::GaveUp(metric) => Some(metric),
            _ => None,
        }
    }

    /// `None` for a share.
    pub(crate) fn unit(self) -> Option<Unit> {
        match self {
            Self::Percentile(_, metric) => Some(metric.unit()),
            Self::Waiting => Some(Unit::Count),
            _ => None,
        }
    }

    /// Percentiles are of served turns, so one of a wait means nothing if more than its tail were not.
    pub(crate) fn overrun(self, turns: &Turns, min_count: u64) -> Option<Overrun> {
        let (percentile, _) = self.percentile().filter(|(_, metric)| metric.is_wait())?;
        let (count, tail) = (turns.measured + turns.unserved, percentile.mirrored().share());
        let unserved = share(turns.unserved, count);
        (count >= min_count && tail > 0.0 && unserved.value > Some(tail)).then(|| Overrun {
            is_sure: unserved.low > Some(tail),
            sentence: format!(
                "{} of {} failed or were left before the wait ended, which is more than {percentile} \
                 leaves room for.",
                turns.unserved,
                self::turns(count),
            ),
        })
    }

    pub(crate) fn more_is(self) -> MoreIs {
        match self {
            Self::Percentile(_, metric) => metric.more_is(),
            Self::Goodput => MoreIs::Better,
            Self::Errors | Self::Abandoned | Self::GaveUp(_) | Self::Waiting => MoreIs::Worse,
        }
    }

    /// With the number of turns that it rests on.
    pub(crate) fn of(self, turns: &Turns) -> (Estimate, u64) {
        let among = |hits, count| (share(hits, count), count);
        match self {
            Self::Percentile(..) => (turns.percentile, turns.measured),
            Self::Goodput => among(turns.good, turns.judged),
            Self::Errors => among(turns.errors, turns.samples),
            Self::Abandoned => among(turns.abandoned, turns.samples),
            Self::GaveUp(_) => among(turns.gave_up, turns.samples),
            Self::Waiting => {
                let [value, low, high] = [Some(turns.samples as f64); 3];
                (Estimate { value, low, high }, turns.samples)
            }
        }
    }

    /// With its unit, and no more than `decimals` decimals.
    pub(crate) fn show(self, value: f64, decimals: i32) -> String {
        let (value, unit) = match self.unit() {
            None => (100.0 * value, "%"),
            Some(Unit::Milliseconds) => (value, " ms"),
            Some(_) => (value, ""),
        };
        let scale = 10_f64.powi(decimals);
        format!("{}{unit}", (value * scale).round() / scale)
    }

    /// Such as `812 ms in 240 turns (95% interval 790 ms to 866 ms)`.
    pub(crate) fn describe(self, Estimate { value, low, high }: Estimate, count: u64) -> String {
        let [value, low, high] =
            [value, low, high].map(|known| known.map_or("?".into(), |known| self.show(known, 2)));
        format!("{value} in {} (95% interval {})", turns(count), range(&low, &high))
    }
}

pub(crate) fn turns(count: u64) -> String {
    format!("{count} turn{}", if count == 1 { "" } else { "s" })
}

/// Wilson's interval, half a turn wider on each side: without that, one error looks like proof.
fn share(hits: u64, count: u64) -> Estimate {
    if count == 0 {
        return Estimate::default();
    }
    let around = |hits: f64| Confidence::USUAL.around_share(hits / count as f64, count as f64);
    Estimate {
        value: Some(hits as f64 / count as f64),
        low: Some(if hits == 0 { 0.0 } else { around(hits as f64 - 0.5).0 }),
        high: Some(if hits == count { 1.0 } else { around(hits as f64 + 0.5).1 }),
    }
}

impl FromStr for Measure {
    type Err = Invalid;

    /// Takes lower case.
    fn from_str(typed: &str) -> Result<Self, Invalid> {
        let words = typed.split([' ', '_', '-', '(', ')']);
        let words = words.filter(|word| !matches!(*word, "" | "of" | "is"));
        let is_percentile = |word: &&str| {
            let number = word.strip_prefix('p').unwrap_or_default();
            *word == "median" || number.starts_with(|c: char| c.is_ascii_digit())
        };
        let (percentiles, name): (Vec<_>, Vec<_>) = words.partition(is_percentile);
        let percentile = match (&percentiles[..], &name[..]) {
            ([], ["goodput"]) => return Ok(Self::Goodput),
            ([], ["errors"] | ["error", "rate"]) => return Ok(Self::Errors),
            ([], ["abandoned" | "abandonment"] | ["abandon" | "abandonment", "rate"]) => {
                return Ok(Self::Abandoned);
            }
            ([], ["waiting"] | ["waiting", "now"]) => return Ok(Self::Waiting),
            ([], ["gave", "up"]) => return Ok(Self::GaveUp(Number::FinalAnswerMs)),
            ([], ["gave", "up", "before", wait @ ..] | ["gave", "up", wait @ ..]) => {
                return wait.join("_").parse::<Number>()?.as_wait().map(Self::GaveUp);
            }
            (["median"], _) => Percentile::whole(50),
            ([one], _) => one.parse().map_err(|error| Invalid(format!("{error}")))?,
            _ => {
                return Err(Invalid(format!(
                    "{:?} cannot be measured; give a percentile and a metric, as in p95 ttft_ms, \
                     or goodput, errors, abandoned, gave up or waiting",
                    typed.trim()
                )));
            }
        };
        let metric = if name.is_empty() { Number::TtftMs } else { name.join("_").parse()? };
        Ok(Self::Percentile(percentile, metric))
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Percentile(percentile, metric) => write!(f, "{percentile} {metric}"),
            Self::Goodput => f.write_str("goodput"),
            Self::Errors => f.write_str("errors"),
            Self::Abandoned => f.write_str("abandoned"),
            Self::GaveUp(metric) => write!(f, "gave up before {metric}"),
            Self::Waiting => f.write_str("waiting"),
        }
    }
}
