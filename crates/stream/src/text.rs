//! Reads text as bytes. The standard library's Unicode tables and float parser are too big for the probe.

/// Whether `text` is all white space, and so no token. NUL counts too, since some streams pad with it.
pub fn is_blank(mut text: &[u8]) -> bool {
    loop {
        text = match text {
            [] => return true,
            // After ASCII: no-break space, the typographic spaces and ideographic space.
            [..=b' ', rest @ ..]
            | [0xc2, 0xa0, rest @ ..]
            | [0xe2, 0x80, 0x80..=0x8a, rest @ ..]
            | [0xe3, 0x80, 0x80, rest @ ..] => rest,
            _ => return false,
        };
    }
}

/// Reads a plain decimal number, such as `12` or `0.25`.
pub fn number(text: &[u8]) -> Option<f64> {
    let (mut digits, mut divisor) = (None, None);
    for &byte in text {
        match byte {
            b'0'..=b'9' => {
                digits = Some(digits.unwrap_or(0.0) * 10.0 + f64::from(byte - b'0'));
                divisor = divisor.map(|divisor| divisor * 10.0);
            }
            b'.' if divisor.is_none() => divisor = Some(1.0),
            _ => return None,
        }
    }
    Some(digits? / divisor.unwrap_or(1.0)).filter(|number: &f64| number.is_finite())
}

/// Splits `text` before the first of either byte, or else at its end.
pub(crate) fn split_before(text: &[u8], [one, other]: [u8; 2]) -> (&[u8], &[u8]) {
    let found = text.iter().position(|byte| *byte == one || *byte == other);
    found.and_then(|index| text.split_at_checked(index)).unwrap_or((text, &[]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_numbers_are_read() {
        for text in ["0", "12", "0.25", "1577990000"] {
            assert_eq!(number(text.as_bytes()), text.parse().ok());
        }
        for text in ["", ".", "-1", "1.2.3", "1e3", "12ms", "true", &"9".repeat(400)] {
            assert_eq!(number(text.as_bytes()), None, "{text}");
        }
    }

    #[test]
    fn white_space_of_any_script_is_blank() {
        assert!(is_blank(" \0\r\n\t\u{a0}\u{2009}\u{3000}".as_bytes()));
        assert!(!is_blank(" 。".as_bytes()));
    }
}
