//! Facts about the text on the page.

use super::Probe;
use crate::paint::TRACKS;
use crate::{Id, Time};

/// Names a track of a turn. The loader keeps it with the node that may show the track. 0 is "none".
pub type Mark = u32;

impl Probe {
    pub fn awaits_paint(&mut self) -> bool {
        self.turns().any(|turn| turn.awaits_paint())
    }

    /// The track that `text` fits best. Among equals it is the earliest turn's.
    fn best_fit(&mut self, text: &[u8], is_control: bool, is_candidate: bool) -> Mark {
        let (mut best, mut best_fit, mut best_start) = (None, 0, 0);
        for turn in self.turns().filter(|turn| turn.awaits_paint()) {
            let (mut index, mut fit) = (0, 0);
            for other in 0..TRACKS {
                let other_fit = turn.tracks.fit(other, text, is_control);
                if other_fit > fit {
                    (index, fit) = (other, other_fit);
                }
            }
            if fit > best_fit || fit == best_fit && turn.first.start < best_start {
                (best_fit, best_start) = (fit, turn.first.start);
                best = Some((turn, index));
            }
        }
        best.map_or(0, |(turn, index)| {
            turn.tracks.all[index].has_candidate |= is_candidate;
            turn.id() * TRACKS as u32 + index as u32
        })
    }

    /// A batch of changes begins. What it removed is reported before what it added.
    pub fn changes(&mut self) {
        self.departed.clear();
    }

    /// Text that had no mark has left the page.
    pub fn text_removed(&mut self, text: &[u8]) {
        if self.best_fit(text, false, false) != 0 {
            self.departed.add(text);
        }
    }

    /// Gives a mark if the text may be a token, so that its paint is worth reporting.
    pub fn text_added(&mut self, text: &[u8], is_control: bool) -> Mark {
        if self.best_fit(text, is_control, false) == 0 {
            return 0;
        }
        let news = self.departed.news(text);
        self.best_fit(news, is_control, true)
    }

    pub fn text_painted(&mut self, mark: Mark, time: Time) {
        if let Some(turn) = self.turn(mark / TRACKS as u32).filter(|turn| turn.awaits_paint()) {
            turn.tracks.painted(mark as usize % TRACKS, time);
            turn.review();
        }
    }

    /// The frame after the app's `rendered()` was painted.
    pub fn app_painted(&mut self, id: Id, time: Time) {
        if let Some(turn) = self.turn(id).filter(|turn| turn.hidden_at == 0) {
            turn.tracks.app_painted(time);
        }
    }
}
