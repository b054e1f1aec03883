//! The letters that one frame has added to one line.

use alloc::vec::Vec;

/// Enough to tell one place in a reply from the others.
const ENDING: usize = 8;

pub struct Addition {
    /// With a few of those before them.
    letters: Vec<u8>,
    start: usize,
}

impl Addition {
    /// Takes a line's folded words. What follows its reply, such as a time of day, is in both.
    pub fn between(before: &str, after: &str) -> Option<Self> {
        let letters = |words: &str| Vec::from_iter(words.bytes().filter(|byte| *byte != b' '));
        let (before, after) = (letters(before), letters(after));
        let start = before.iter().zip(&after).take_while(|(a, b)| a == b).count();
        let ends = before.get(start..)?.iter().rev().zip(after.get(start..)?.iter().rev());
        let end = after.len() - ends.take_while(|(a, b)| a == b).count();
        let from = start.saturating_sub(ENDING);
        let letters = after.get(from..end).filter(|_| start < end)?.into();
        Some(Self { letters, start: start - from })
    }

    pub fn added(&self) -> &[u8] {
        self.letters.get(self.start..).unwrap_or_default()
    }

    /// The line's last letters up to the end of those added.
    pub fn ending(&self) -> &[u8] {
        self.letters.get(self.letters.len().saturating_sub(ENDING)..).unwrap_or_default()
    }
}
