//! One line of the page, and how it came to be.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use crate::Time;
use crate::fact::Place;
use crate::wire::{Arrival, Wire};
use crate::words::{self, fold, head};

/// Only the beginning of a line's life can hold the first token.
const VERSIONS: usize = 12;
const VERSION_BYTES: usize = 300;
/// A label, the first token and the second.
const TRACED_VERSIONS: usize = 3;
/// Markdown may rewrite the end of a line. With this much of its beginning kept, it is the same line.
const SAME_BEGINNING: usize = 8;

pub struct Passage {
    pub place: Place,
    pub text: String,
    /// Its folded text.
    pub words: String,
    pub first_painted: Time,
    /// How often letters were added at its end, and when last.
    pub growths: u32,
    pub last_growth: Time,
    /// How often its letters changed in any other way, as a counter's do.
    pub rewrites: u32,
    pub gone: Option<Time>,
    pub versions: Vec<Version>,
}

pub struct Version {
    pub painted: Time,
    pub text: String,
    /// How many bytes of letters it has.
    pub letters: usize,
    /// When the first word that it added had come over the network.
    pub arrival: Option<Arrival>,
    /// The length of that word when it was looked for, since it may have been cut short.
    traced: usize,
}

impl Passage {
    pub fn new(place: Place, text: String, painted: Time) -> Self {
        let words = fold(&text);
        let version = Version {
            painted,
            text: head(&text, VERSION_BYTES).into(),
            letters: letters(&words).count(),
            arrival: None,
            traced: 0,
        };
        let (first_painted, last_growth, versions) = (painted, painted, vec![version]);
        Self {
            place,
            text,
            words,
            first_painted,
            growths: 0,
            rewrites: 0,
            last_growth,
            gone: None,
            versions,
        }
    }

    pub fn letters(&self) -> usize {
        letters(&self.words).count()
    }

    fn common_letters(&self, other: &Self) -> usize {
        letters(&self.words).zip(letters(&other.words)).take_while(|(a, b)| a == b).count()
    }

    /// How surely a new `line` is this one, changed. 0 if it is another.
    pub fn kinship(&self, line: &Self) -> usize {
        let (own, common) = (self.letters(), self.common_letters(line));
        let is_kin = match own {
            0 => self.place.block == line.place.block || line.text.starts_with(&self.text),
            _ => common == own || common >= SAME_BEGINNING && 2 * common >= own,
        };
        if is_kin { common + 1 } else { 0 }
    }

    pub fn become_line(&mut self, mut line: Self, wire: &Wire) {
        let own = self.letters();
        // From 1 to 15 is no growth.
        let is_count = line
            .words
            .get(self.words.len().saturating_sub(2)..)
            .is_some_and(|end| end.trim_ascii_end().bytes().all(|it| it.is_ascii_digit()));
        if self.common_letters(&line) < own {
            self.rewrites += 1;
        } else if own > 0 && line.letters() > own && !is_count {
            (self.growths, self.last_growth) = (self.growths + 1, line.first_painted);
        }
        // Signs that did not stay were a spinner or a cursor, and not the reply's first token.
        self.versions.retain(|it| it.letters > 0 || line.text.starts_with(&it.text));
        let is_news = self.versions.is_empty() || line.letters() != own;
        if is_news && self.versions.len() < VERSIONS {
            self.versions.append(&mut line.versions);
        }
        if own == 0 {
            self.last_growth = line.first_painted;
        }
        (self.place, self.text, self.words, self.gone) = (line.place, line.text, line.words, None);
        self.trace(wire);
    }

    /// Looks on the wire for the words with which the first versions began.
    pub fn trace(&mut self, wire: &Wire) {
        let mut known_letters = 0;
        for version in self.versions.iter_mut().filter(|it| it.letters > 0).take(TRACED_VERSIONS) {
            let (mut words, mut end) = (words::each(&self.words), 0);
            let word = words.find(|word| {
                end += word.len();
                end > known_letters
            });
            if let Some(word) = word.filter(|word| word.len() != version.traced) {
                let next = words.next().filter(|_| end < version.letters);
                let first_word = word.get(..VERSION_BYTES).unwrap_or(word);
                version.arrival = wire.find(first_word, next, version.painted).or(version.arrival);
                version.traced = word.len();
            }
            known_letters = version.letters;
        }
    }
}

fn letters(words: &str) -> impl Iterator<Item = u8> {
    words.bytes().filter(|byte| *byte != b' ')
}
