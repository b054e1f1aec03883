//! The text that has been painted while the page was watched, line by line.
//!
//! Most chats replace a reply's nodes as it grows, so a line is followed by its text and not by its node.

mod addition;
mod passage;

use alloc::string::String;
use alloc::vec::Vec;

pub use addition::Addition;
pub use passage::{Passage, Version};

use crate::fact::{Place, Role};
use crate::wire::Wire;
use crate::words::head;
use crate::{MS, Time};

const PASSAGES: usize = 200;
const LINE_BYTES: usize = 8 * 1024;
/// Text that is back this soon was only mounted again.
const FLICKER: Time = 500 * MS;

#[derive(Default)]
pub struct Page {
    /// In the order of their first paint.
    pub passages: Vec<Passage>,
    /// The lines of the blocks that change in the coming frame. A block that goes has one empty line.
    coming: Vec<(Place, String)>,
}

impl Page {
    pub fn change(&mut self, place: Place, text: &str) {
        for line in text.split('\n') {
            if self.coming.len() < 2 * PASSAGES {
                self.coming.push((place, head(line, LINE_BYTES).into()));
            }
        }
    }

    /// Gives what the frame has added.
    pub fn paint(&mut self, time: Time, wire: &Wire) -> Vec<Addition> {
        let mut additions = Vec::new();
        let mut lines = core::mem::take(&mut self.coming);
        for passage in self.passages.iter_mut().filter(|passage| passage.gone.is_none()) {
            if lines.iter().any(|(place, _)| place.block == passage.place.block) {
                passage.gone = Some(time);
            }
        }
        // Lines that are back unchanged go first, so that none is taken for the start of a longer one.
        lines.retain(|(place, text)| {
            let same = self.departed(time).find(|passage| passage.text == *text);
            let is_new = same.map(|same| (same.place, same.gone) = (*place, None)).is_none();
            is_new && text.chars().any(|character| character > ' ')
        });
        for (place, text) in lines {
            let line = Passage::new(place, text, time);
            let (mut earlier, mut best) = (None, 0);
            for passage in self.departed(time) {
                let kinship = passage.kinship(&line);
                if kinship > best {
                    (earlier, best) = (Some(passage), kinship);
                }
            }
            let before = earlier.as_ref().map_or("", |earlier| &earlier.words);
            let addition = Addition::between(before, &line.words);
            additions.extend(addition.filter(|_| place.role != Role::Outside));
            match earlier {
                Some(earlier) => earlier.become_line(line, wire),
                None => self.add(line, wire),
            }
        }
        additions
    }

    fn departed(&mut self, time: Time) -> impl Iterator<Item = &mut Passage> {
        self.passages.iter_mut().filter(move |it| it.gone.is_some_and(|gone| time - gone < FLICKER))
    }

    fn add(&mut self, mut passage: Passage, wire: &Wire) {
        if self.passages.len() >= PASSAGES {
            // Clocks and spinners leave most of what is gone.
            let spent = self.passages.iter().position(|it| it.gone.is_some() && it.growths == 0);
            self.passages.remove(spent.unwrap_or(0));
        }
        passage.trace(wire);
        self.passages.push(passage);
    }
}
