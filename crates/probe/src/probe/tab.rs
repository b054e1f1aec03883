//! Facts about the tab and the device.

use super::Probe;
use crate::{MS, SECOND, Time};

/// On the way out of a page, browsers hide it and break its requests before they say that it is going.
const LEAVING: Time = 500 * MS;
/// What comes this soon after the page was held up has piled up meanwhile.
const CATCHING_UP: Time = 25 * MS;
/// No page is busy for this long. A hidden one's timers may run only once a minute.
const SLEEP: Time = 20 * SECOND;
const SLEEP_WHILE_HIDDEN: Time = 90 * SECOND;

#[derive(Default)]
pub struct Tab {
    pub hidden_at: Option<Time>,
    unloading_at: Option<Time>,
    stalled_until: Option<Time>,
}

impl Tab {
    pub fn was_stalled(&self, time: Time) -> bool {
        self.stalled_until.is_some_and(|until| time < until + CATCHING_UP)
    }

    pub fn may_be_leaving(&self, time: Time) -> bool {
        self.hidden_at.is_some_and(|at| time < at + LEAVING)
    }

    pub fn is_unloading(&self, time: Time) -> bool {
        self.unloading_at.is_some_and(|at| time < at + LEAVING)
    }
}

impl Probe {
    pub(super) fn visibility(&mut self, time: Time, is_hidden: bool) {
        self.tab.hidden_at = is_hidden.then_some(self.tab.hidden_at.unwrap_or(time));
        if is_hidden {
            for turn in &mut self.turns {
                turn.hidden_at.get_or_insert(time);
                turn.review_at = Some(time);
            }
            self.outbox.hurry();
        }
    }

    pub(super) fn gap(&mut self, time: Time, length: Time) {
        self.tab.stalled_until = Some(time);
        if length > if self.tab.hidden_at.is_some() { SLEEP_WHILE_HIDDEN } else { SLEEP } {
            // Where the page's clock stood still too, the sleep began with the last fact before it.
            let fell_asleep = (time - length).max(self.last_fact);
            self.turns.iter_mut().for_each(|turn| _ = turn.asleep_at.get_or_insert(fell_asleep));
        }
    }

    pub(super) fn unloading(&mut self, time: Time) {
        self.tab.unloading_at = Some(time);
        self.turns.iter_mut().for_each(|turn| turn.clicked = Some(time));
    }

    pub(super) fn leave(&mut self, time: Time) {
        while let Some(turn) = self.turns.first_mut() {
            let send = turn.send;
            turn.hidden_at.take_if(|at| *at > send.max(time - LEAVING));
            self.finish(0, time, true);
        }
        self.outbox.hurry();
    }
}
