//! The number that a rule watches: a percentile, or a share of the turns.

use std::fmt;
use std::str::FromStr;

use ttft_sample::{Invalid, MoreIs, Number, Unit};
use ttft_stats::{Confidence, Estimate, Percentile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Percentile(Percentile, Number),
    Goodput,
    Errors,
    Abandoned,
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
}

impl Measure {
    pub fn percentile(self) -> Option<(Percentile, Number)> {
        match self {
            Self::Percentile(percentile, metric) => Some((percentile, metric)),
            _ => None,
        }
    }

    /// `None` for a share.
    pub(crate) fn unit(self) -> Option<Unit> {
        self.percentile().map(|(_, metric)| metric.unit())
    }

    pub(crate) fn more_is(self) -> MoreIs {
        match self {
            Self::Percentile(_, metric) => metric.more_is(),
            Self::Goodput => MoreIs::Better,
            Self::Errors | Self::Abandoned => MoreIs::Worse,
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
        format!("{value} in {} (95% interval {low} to {high})", turns(count))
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
            (["median"], _) => Percentile::whole(50),
            ([one], _) => one.parse().map_err(|error| Invalid(format!("{error}")))?,
            _ => {
                return Err(Invalid(format!(
                    "{:?} cannot be measured; give a percentile and a metric, as in p95 ttft_ms, \
                     or goodput, errors or abandoned",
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
        }
    }
}
