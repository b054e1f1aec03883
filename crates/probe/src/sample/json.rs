//! Writes JSON. The standard library's formatting alone would be a quarter of the download.

use alloc::string::String;

use ttft_sample::limits;

use crate::words::head;

/// JSON that stops within an object, ready for its next member.
#[derive(Clone)]
pub struct Json(pub String);

impl Json {
    /// Writes a member whose `value` is JSON already, or the opening of some.
    pub fn member(&mut self, name: &str, value: &str) {
        let opening = if self.0.ends_with('{') { "\"" } else { ",\"" };
        for part in [opening, name, "\":", value] {
            self.0.push_str(part);
        }
    }

    pub fn number(&mut self, name: &str, value: f64, decimals: u32) {
        self.member(name, "");
        push_decimal(&mut self.0, (value * f64::from(10u32.pow(decimals)) + 0.5) as u32, decimals);
    }

    /// Writes `text` without control characters, and cut to fit a label.
    pub fn text(&mut self, name: &str, text: &str) {
        self.member(name, "\"");
        for character in head(text, limits::LABEL_BYTES).chars().filter(|it| !it.is_control()) {
            if matches!(character, '"' | '\\') {
                self.0.push('\\');
            }
            self.0.push(character);
        }
        self.0.push('"');
    }
}

/// Writes `digits`, the last `decimals` of them after a point.
pub fn push_decimal(text: &mut String, digits: u32, decimals: u32) {
    if digits >= 10 || decimals > 0 {
        push_decimal(text, digits / 10, decimals.saturating_sub(1));
    }
    if decimals == 1 {
        text.push('.');
    }
    text.push(char::from(b'0' + (digits % 10) as u8));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_to_their_decimals() {
        let mut json = Json("{".into());
        for (value, decimals) in [(0.0, 0), (429.0, 0), (0.04, 1), (1234.56, 1), (0.025, 6)] {
            json.number("n", value, decimals);
        }
        assert_eq!(json.0, r#"{"n":0,"n":429,"n":0.0,"n":1234.6,"n":0.025000"#);
    }
}
