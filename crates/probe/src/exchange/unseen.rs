//! The letters of a reply that have come and that the page has yet to show.
//!
//! Text that is added to the page is the reply's only if it gets further into these. So a clock, a
//! spinner or a message that is drawn again does not end a silence.

use alloc::vec::Vec;

use crate::page::Addition;
use crate::words::{after, is_letter};

/// A page that lags by more than this has stopped following the stream.
const LETTERS: usize = 8 * 1024;
/// Fewer letters than this could be found anywhere by chance.
const DISTINCT: usize = 4;
/// After a label in its line, such as "AI:", a part's first token is looked for in so many letters.
const FIRST_TOKEN: usize = 16;

#[derive(Default)]
pub struct Unseen {
    /// Folded, with the last that were shown before them.
    letters: Vec<u8>,
    shown: usize,
}

impl Unseen {
    pub fn push(&mut self, text: &[u8]) {
        if self.letters.len() > LETTERS {
            self.letters.drain(..LETTERS / 2);
            self.shown = self.shown.saturating_sub(LETTERS / 2);
        }
        for chunk in text.utf8_chunks() {
            for letter in chunk.valid().chars().filter(|character| is_letter(*character)) {
                let letter = letter.to_ascii_lowercase();
                self.letters.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
            }
        }
    }

    /// Moves on to the end of what the page has added, and says whether that was any further.
    pub fn advance(&mut self, addition: &Addition) -> bool {
        let before = self.shown;
        if before < self.letters.len() {
            self.shown += self.at_start(addition.added()).unwrap_or(0);
            if self.shown - before < addition.added().len() {
                self.shown = self.shown.max(self.further_on(addition.ending()).unwrap_or(0));
            }
        }
        self.shown > before
    }

    /// For a tool's name, which a page shows once and among other words.
    pub fn is_mentioned_in(&mut self, addition: &Addition) -> bool {
        let is_mentioned = after(addition.added(), &self.letters).is_some();
        self.letters.retain(|_| !is_mentioned);
        is_mentioned
    }

    /// How many letters `added` shows of the very next.
    fn at_start(&self, added: &[u8]) -> Option<usize> {
        let next = self.letters.get(self.shown..)?;
        let common = added.iter().zip(next).take_while(|(a, b)| a == b).count();
        let after_label = (DISTINCT - 1..FIRST_TOKEN)
            .rev()
            .filter(|_| self.shown == 0)
            .find(|length| next.get(..*length).is_some_and(|first| added.ends_with(first)));
        Some(common).filter(|common| *common == added.len() || *common > DISTINCT).or(after_label)
    }

    /// Where `ending` ends. Rendering leaves letters out, such as those of a link's address.
    fn further_on(&self, ending: &[u8]) -> Option<usize> {
        let from = (self.shown + 1).saturating_sub(ending.len());
        let rest = after(self.letters.get(from..).filter(|_| ending.len() >= DISTINCT)?, ending)?;
        Some(self.letters.len() - rest.len())
    }
}
