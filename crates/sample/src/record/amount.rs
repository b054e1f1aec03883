//! Numbers as people type them in filters, objectives and rules.

use crate::{Unit, limits};

impl Unit {
    /// Takes lower case. The error gives examples.
    pub fn read(self, typed: &str) -> Result<f64, &'static str> {
        let compact = typed.replace(' ', "");
        if self != Self::Milliseconds {
            return read_scaled(&compact, 0).ok_or("20 or 1500.5");
        }
        let number = compact.trim_end_matches(char::is_alphabetic);
        let milliseconds = match &compact[number.len()..] {
            "" | "ms" => read_scaled(number, 0),
            "s" | "sec" | "second" | "seconds" => read_scaled(number, 3),
            _ => None,
        };
        milliseconds.ok_or("1500 ms or 1.5 s")
    }
}

/// The number times a power of ten. Multiplying would make 1.1 s into 1100.0000000000002 ms.
pub fn read_scaled(number: &str, exponent: i32) -> Option<f64> {
    let value: f64 = format!("{number}e{exponent}").parse().ok()?;
    (value.is_sign_positive() && value <= limits::COUNT).then_some(value)
}
