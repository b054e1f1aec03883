//! Facts about the user, the app and the tab.

use super::Probe;
use crate::input::Input;
use crate::{Id, MS, Time, keep_first};

/// On the way out of a page, browsers hide it and break its requests before they say that it is going.
const LEAVING: Time = 500 * MS;

impl Probe {
    pub fn input(&mut self, time: Time, handled: Time) {
        self.input = Input::new(time, handled);
        // What such a stream brings from now on answers this input, and not the request that opened it.
        self.forget(&|turn| turn.is_silent_get() && !turn.had_input);
    }

    /// The sign of work was painted, for turn `id` or with 0 for whatever the last input started.
    pub fn feedback(&mut self, id: Id, time: Time) {
        let input = self.input.time;
        if id == 0 {
            keep_first(&mut self.input.feedback, time);
        }
        for turn in self.turns().filter(|turn| turn.hidden_at == 0) {
            if if id == 0 { turn.input == input } else { turn.has(id) } {
                keep_first(&mut turn.feedback, time);
            }
        }
    }

    /// Labels turn `id`, or with 0 all later turns.
    pub fn label(&mut self, id: Id, name: &[u8], text: &[u8], is_tag: bool) {
        let labels = if id == 0 {
            Some(&mut self.labels)
        } else {
            self.turn(id).map(|turn| &mut turn.labels)
        };
        if let Some(labels) = labels {
            labels.set(name, text, is_tag);
        }
    }

    /// The latest turn that is open, or 0.
    pub fn current(&mut self) -> Id {
        let turn = self.newest(&|turn| {
            turn.is_confirmed || turn.first.looks_like_chat || turn.first.is_matched
        });
        turn.map_or(0, |turn| turn.id())
    }

    /// The tab has been hidden since `time`, or with 0 is visible.
    pub fn hidden(&mut self, time: Time) {
        self.hidden_at = time;
        self.turns().for_each(|turn| keep_first(&mut turn.hidden_at, time));
    }

    /// The page may be about to go.
    pub fn unloading(&mut self, time: Time) {
        self.unloading_at = time + LEAVING;
    }

    /// The page is going, for good or into the back/forward cache.
    pub fn leave(&mut self, time: Time) {
        self.has_left = true;
        for turn in self.turns() {
            if turn.hidden_at > turn.send.max(time - LEAVING) {
                turn.hidden_at = 0;
            }
            turn.leave(time);
            turn.review();
        }
    }
}
