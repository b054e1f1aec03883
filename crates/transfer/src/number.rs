//! Numbers as spreadsheets write them: `412.3`, `412,3`, `1,234.5`, `1 234,5`.

use std::str::FromStr;

use ttft_sample::{Invalid, plain_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl FromStr for DecimalMark {
    type Err = Invalid;

    fn from_str(typed: &str) -> Result<Self, Invalid> {
        match plain_name(typed).as_str() {
            "point" | "dot" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err(Invalid::new("decimal", "must be point or comma")),
        }
    }
}

/// `1,234` can be read two ways. It is taken in the `stated` way, or else as a whole number if only
/// that is allowed, or else as a decimal if its mark is the file's `likely` one.
pub fn read_number(
    cell: &str,
    whole: bool,
    stated: Option<DecimalMark>,
    likely: DecimalMark,
) -> Result<f64, String> {
    let text = cell.replace([' ', '\u{a0}', '\u{202f}', '\'', '’'], "");
    let read = |mark| read_with(&text, mark).filter(|_| stated.is_none_or(|stated| stated == mark));
    match (read(DecimalMark::Point), read(DecimalMark::Comma)) {
        (Some(point), Some(comma)) if point != comma => {
            let as_decimal = if point < comma { DecimalMark::Point } else { DecimalMark::Comma };
            match (whole, as_decimal == likely) {
                (true, _) => Ok(point.max(comma)),
                (false, true) => Ok(point.min(comma)),
                (false, false) => Err(format!(
                    "{cell:?} could be {point} or {comma}; set decimal to point or comma"
                )),
            }
        }
        (point, comma) => point.or(comma).ok_or_else(|| format!("must be a number, not {cell:?}")),
    }
}

fn read_with(text: &str, mark: DecimalMark) -> Option<f64> {
    let (decimal, thousands) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = text.split_at(text.find(decimal).unwrap_or(text.len()));
    let well_grouped = whole.split_once(thousands).is_none_or(|(first, rest)| {
        let is_group =
            |group: &str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && rest.split(thousands).all(is_group)
    });
    let number: f64 =
        (whole.replace(thousands, "") + &fraction.replacen(decimal, ".", 1)).parse().ok()?;
    (well_grouped && number.is_finite()).then_some(number)
}
