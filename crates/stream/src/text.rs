//! Small readers of text. The standard library's would triple the size of the probe.

/// Whether `text` is all white space, and so no token.
pub fn is_blank(mut text: &[u8]) -> bool {
    loop {
        text = match text {
            [] => return true,
            [..=b' ', rest @ ..] => rest,
            // No-break space; the typographic spaces; ideographic space.
            [0xc2, 0xa0, rest @ ..]
            | [0xe2, 0x80, 0x80..=0x8a, rest @ ..]
            | [0xe3, 0x80, 0x80, rest @ ..] => rest,
            _ => return false,
        }
    }
}

/// Reads a number without a sign, such as `12`, `0.25` or `1.5e-3`. Anything else gives NaN.
pub fn number(text: &[u8]) -> f64 {
    let (mut digits, mut divisor, mut exponent) = (0.0, 1.0, 0u8);
    let (mut in_fraction, mut in_exponent, mut shrinks) = (false, false, false);
    if !matches!(text, [b'0'..=b'9', ..]) {
        return f64::NAN;
    }
    for &byte in text {
        match byte {
            b'0'..=b'9' if in_exponent => {
                exponent = exponent.saturating_mul(10).saturating_add(byte - b'0')
            }
            b'0'..=b'9' => {
                digits = digits * 10.0 + f64::from(byte - b'0');
                divisor *= if in_fraction { 10.0 } else { 1.0 };
            }
            b'.' if !in_fraction => in_fraction = true,
            b'e' | b'E' => in_exponent = true,
            b'-' | b'+' if in_exponent => shrinks = byte == b'-',
            _ => return f64::NAN,
        }
    }
    for _ in 0..exponent {
        *(if shrinks { &mut divisor } else { &mut digits }) *= 10.0;
    }
    digits / divisor
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_json_writes_them() {
        for text in ["0", "12", "0.25", "1577990000", "1.5e-3", "4E+2"] {
            assert_eq!(number(text.as_bytes()), text.parse::<f64>().unwrap());
        }
        for text in ["", "-1", "1.2.3", "12ms", "true", "{"] {
            assert!(number(text.as_bytes()).is_nan(), "{text}");
        }
    }

    #[test]
    fn white_space_of_any_script_is_blank() {
        assert!(is_blank(" \r\n\t\u{a0}\u{2009}\u{3000}".as_bytes()));
        assert!(!is_blank(" 。".as_bytes()));
    }
}
