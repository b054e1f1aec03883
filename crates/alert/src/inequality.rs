//! A measure against a limit, as people type it: `p95 ttft > 1.5s`, `errors above 2x usual`.

use std::fmt;

use ttft_sample::{Invalid, Unit, read_scaled};
use ttft_stats::Estimate;

use crate::Measure;

const LONGEST: usize = 200;
/// Each before any that is a part of it.
const SIGNS: [(&str, Sign); 12] = [
    (">=", Sign::AtLeast),
    ("<=", Sign::AtMost),
    (">", Sign::Above),
    ("<", Sign::Below),
    ("≥", Sign::AtLeast),
    ("≤", Sign::AtMost),
    (" at least ", Sign::AtLeast),
    (" at most ", Sign::AtMost),
    (" above ", Sign::Above),
    (" over ", Sign::Above),
    (" below ", Sign::Below),
    (" under ", Sign::Below),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inequality {
    pub measure: Measure,
    pub(crate) sign: Sign,
    pub(crate) limit: Limit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Above,
    AtLeast,
    Below,
    AtMost,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Limit {
    /// In the measure's unit. A share is from 0 to 1.
    Fixed(f64),
    TimesUsual(f64),
}

impl Sign {
    pub fn is_upwards(self) -> bool {
        matches!(self, Self::Above | Self::AtLeast)
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Above => Self::AtMost,
            Self::AtLeast => Self::Below,
            Self::Below => Self::AtLeast,
            Self::AtMost => Self::Above,
        }
    }

    pub fn holds(self, value: Option<f64>, limit: f64) -> bool {
        value.is_some_and(|value| match self {
            Self::Above => value > limit,
            Self::AtLeast => value >= limit,
            Self::Below => value < limit,
            Self::AtMost => value <= limit,
        })
    }

    /// For the whole interval. The `doubt` of an estimated limit widens that, as independent errors add.
    pub fn surely_holds(self, estimate: Estimate, limit: f64, doubt: f64) -> bool {
        let (bound, outwards) =
            if self.is_upwards() { (estimate.low, -1.0) } else { (estimate.high, 1.0) };
        let widened = estimate.value.zip(bound).map(|(value, bound)| {
            let own = (bound - value).abs();
            bound + outwards * (own.hypot(doubt) - own)
        });
        self.holds(widened, limit)
    }
}

impl Inequality {
    /// `examples` are shown if it has no sign.
    pub(crate) fn read(typed: &str, examples: &str) -> Result<Self, Invalid> {
        let (measure, sign, limit) = split(typed, examples)?;
        let measure = measure.parse()?;
        Ok(Self { measure, sign, limit: read_limit(measure, &limit)? })
    }

    /// Whether it is true when things go well. `None` if that cannot be said.
    pub(crate) fn is_good_news(&self) -> Option<bool> {
        self.measure.more_is().is_good_to_be(self.sign.is_upwards())
    }

    pub(crate) fn opposite(self) -> Self {
        Self { sign: self.sign.opposite(), ..self }
    }
}

/// What stands before the sign, the sign, and what follows it, in lower case.
pub(crate) fn split(typed: &str, examples: &str) -> Result<(String, Sign, String), Invalid> {
    if typed.len() > LONGEST {
        return Err(Invalid(format!("a condition has up to {LONGEST} bytes")));
    }
    let plain = Vec::from_iter(typed.split_whitespace()).join(" ").to_lowercase();
    let (sign, (subject, limit)) = (SIGNS.iter())
        .find_map(|(spelling, sign)| Some((*sign, plain.split_once(spelling)?)))
        .ok_or_else(|| Invalid(format!("{typed:?} needs a form like {examples}")))?;
    Ok((subject.trim().into(), sign, limit.trim().into()))
}

fn read_limit(measure: Measure, typed: &str) -> Result<Limit, Invalid> {
    if !typed.contains("usual") {
        return read_fixed(measure, measure.unit(), typed).map(Limit::Fixed);
    }
    let factor = read_factor(&typed.replace("the ", "").replace(' ', ""), measure.unit());
    factor.map(Limit::TimesUsual).ok_or_else(|| bad_limit(measure, "1.5x usual", typed))
}

/// Without a unit, it is a share.
pub(crate) fn read_fixed(
    subject: impl fmt::Display,
    unit: Option<Unit>,
    typed: &str,
) -> Result<f64, Invalid> {
    let share = || {
        let percent = typed.replace(' ', "").strip_suffix('%').and_then(|it| read_scaled(it, -2));
        percent.filter(|share| *share <= 1.0).ok_or("2.5%, up to 100%")
    };
    let limit = unit.map_or_else(share, |unit| unit.read(typed));
    limit.map_err(|examples| bad_limit(subject, examples, typed))
}

fn bad_limit(subject: impl fmt::Display, examples: &str, typed: &str) -> Invalid {
    Invalid(format!("the limit of {subject} must be like {examples}, not {typed:?}"))
}

/// From `1.5x` or `1.5 times`.
pub(crate) fn read_times(typed: &str) -> Option<f64> {
    read_scaled(typed.trim_end_matches("times").trim_matches(['x', '*', '×', ' ']), 0)
}

fn read_factor(compact: &str, unit: Option<Unit>) -> Option<f64> {
    let factor = match compact.split_once("usual")? {
        // Of a share, "usual + 5%" could be five points or a twentieth more.
        ("", change) if change.starts_with(['+', '-']) && unit.is_some() => {
            let part = read_scaled(change[1..].strip_suffix('%')?, -2)?;
            if change.starts_with('+') { 1.0 + part } else { 1.0 - part }
        }
        (factor, "") | ("", factor) => read_times(factor)?,
        _ => return None,
    };
    Some((factor * 1e6).round() / 1e6).filter(|factor| *factor > 0.0)
}

impl fmt::Display for Inequality {
    /// In a form that reads back the same.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, _) = SIGNS.iter().find(|(_, sign)| *sign == self.sign).expect("each is listed");
        let limit = match self.limit {
            Limit::Fixed(limit) => self.measure.show(limit, 6),
            Limit::TimesUsual(factor) => format!("{factor}x usual"),
        };
        write!(f, "{} {sign} {limit}", self.measure)
    }
}
