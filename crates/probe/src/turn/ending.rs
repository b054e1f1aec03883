//! When a turn is over, and how it went.

use super::Turn;
use crate::{Id, MS, NEVER, Time};
use bytemuck::Zeroable;
use ttft_stream::{Decoder, Progress};

/// How long a turn stays open after its last request: for its reply on a stream that is open,
const FOR_CHANNEL: Time = 60_000 * MS;
/// for a tool to run in the page,
const FOR_NEXT_STEP: Time = 10_000 * MS;
/// for a client's retry, a separate request for the stream, or a typewriter effect to begin,
const FOR_LATECOMERS: Time = 3000 * MS;
/// and for the next frame and the Resource Timing entry.
const FOR_BROWSER: Time = 300 * MS;

/// How a request ended.
#[derive(Clone, Copy, PartialEq, Eq, Zeroable)]
#[repr(u8)]
pub enum Ending {
    Done,
    Failed,
    Aborted,
}

impl Turn {
    /// Request `id` has ended, or the app has ended its turn.
    pub fn close(&mut self, id: Id, time: Time, mut ending: Ending) {
        let is_by_app = id == self.handle && core::mem::take(&mut self.is_held);
        // Of a request that only started the job, only a failure matters.
        let is_latest = id == self.latest.id || ending != Ending::Done && !self.tracks.has_token();
        if !(is_by_app || is_latest && self.end == 0 && !self.is_fed) {
            return;
        }
        self.take(time, false, &Decoder::finish);
        if self.decoder.failed() {
            ending = Ending::Failed;
        } else if !is_by_app && self.decoder.progress() != Progress::Generating {
            // Clients hang up once they have what they came for.
            ending = Ending::Done;
        }
        if ending != Ending::Done || self.is_fed {
            self.ending = ending;
        }
        self.end = time;
    }

    /// The page is going away.
    pub fn leave(&mut self, time: Time) {
        let is_unserved = self.tracks.answer().arrived != 0 || self.awaits_stream();
        if self.finish() == 0 || self.ending == Ending::Done && is_unserved && !self.was_served() {
            self.end = 0;
            self.close(
                if self.is_held { self.handle } else { self.latest.id },
                time,
                Ending::Aborted,
            );
        }
    }

    /// When the reply ended, or 0 while it goes on.
    pub(super) fn finish(&self) -> Time {
        if self.is_held && (self.is_fed || !self.tracks.has_token()) {
            0
        } else if self.end == 0 && self.is_on_channel && self.tracks.answer().painted != 0 {
            // A channel does not close, so silence after the answer has to stand for that.
            self.last_event
        } else {
            self.end
        }
    }

    /// When to stop waiting and make the sample. `input` is when the user last acted, and `hidden_at`
    /// since when the tab is hidden.
    pub fn deadline(&self, input: Time, hidden_at: Time, has_channel: bool) -> Time {
        let (end, is_done) = (self.finish(), self.ending == Ending::Done);
        let may_go_on = self.is_confirmed && input < end && (self.is_held || self.handle == 0);
        let is_unseen = self.awaits_paint();
        end + match () {
            _ if end == 0 => NEVER,
            _ if !self.is_confirmed && !is_unseen => 0,
            _ if may_go_on && has_channel && self.awaits_stream() => FOR_CHANNEL,
            _ if self.end == 0
                || may_go_on && is_done && (self.is_held || self.invites_return()) =>
            {
                FOR_NEXT_STEP
            }
            // A tab that has just been hidden may be shut down with no further notice.
            _ if hidden_at > end => 0,
            _ if is_unseen && is_done
                || may_go_on && (self.invites_return() || self.awaits_stream()) =>
            {
                FOR_LATECOMERS
            }
            _ if is_unseen || self.timing.start == 0 && self.first.id != 0 => FOR_BROWSER,
            _ => 0,
        }
    }

    /// Whether the tab was hidden before anything was painted.
    pub(super) fn was_hidden(&self) -> bool {
        self.hidden_at != 0 && self.tracks.first_paint == 0
    }

    fn was_served(&self) -> bool {
        self.tracks.first_paint != 0 || self.hidden_at != 0 && self.tracks.has_token()
    }

    pub(super) fn outcome(&self) -> &'static str {
        match self.ending {
            Ending::Done => "ok",
            Ending::Failed => "error",
            Ending::Aborted if self.was_served() => "stopped",
            Ending::Aborted => "abandoned",
        }
    }
}
