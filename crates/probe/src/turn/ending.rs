//! When a turn is over, and how it went.

use super::Turn;
use crate::request::Ending;
use crate::{Time, UNKNOWN, is_known};
use ttft_stream::Kind;

/// How long a turn stays open after its last request: for a tool to run in the page,
const FOR_NEXT_STEP: Time = 10_000.0;
/// for a client's retry, a separate request for the stream, or a typewriter effect to begin,
const FOR_LATECOMERS: Time = 3000.0;
/// and for the next frame and the Resource Timing entry.
const FOR_BROWSER: Time = 300.0;

impl Turn {
    /// When its last request ended, or the app ended it. Unknown while it goes on.
    pub(super) fn end(&self) -> Time {
        if let Some(manual) = self.manual()
            && (!manual.is_running() || self.fed_by_app != Some(false))
        {
            return manual.end;
        }
        let mut end = UNKNOWN;
        for request in self.requests.iter().filter(|request| !request.is_manual()) {
            let has_failed = self.requests.iter().any(|other| other.ending != Ending::Done);
            end = end.max(match request.is_running() {
                false => request.end,
                // A channel does not close, so silence after the answer has to stand for that.
                true if request.is_channel
                    && (has_failed || self.tracks.shown_answer().is_some()) =>
                {
                    request.last_event
                }
                true => return UNKNOWN,
            });
        }
        end
    }

    fn ending(&self) -> Ending {
        let last =
            self.requests.iter().rfind(|request| !request.is_manual() && !request.is_running());
        match self.manual() {
            Some(manual) if manual.ending != Ending::Done => manual.ending,
            _ => last.map_or(Ending::Done, |request| request.ending),
        }
    }

    /// When to stop waiting and make the sample. Unknown while the turn goes on.
    pub fn deadline(&self) -> Time {
        let (first, last, ending) = (self.first(), self.last(), self.ending());
        let is_done = ending == Ending::Done;
        let may_go_on = match self.manual() {
            Some(manual) => manual.is_running(),
            None => is_done && (last.decoder.calls_tool() || last.is_running()),
        };
        let is_unseen = self.awaits_paint();
        let wait = if may_go_on && ending != Ending::Aborted {
            FOR_NEXT_STEP
        } else if is_unseen && is_done || self.manual().is_none() && self.may_have_sequel() {
            FOR_LATECOMERS
        } else if is_unseen || first.timing.is_none() && !first.is_manual() {
            FOR_BROWSER
        } else {
            0.0
        };
        self.end() + wait
    }

    /// Whether it is time to make the sample. A hidden tab may be shut down with no further notice,
    /// so there only a next step is waited for.
    pub fn is_over(&self, now: Time, is_hidden: bool) -> bool {
        let (end, deadline) = (self.end(), self.deadline());
        let is_urgent = is_hidden && self.hidden_at > end && deadline - end < FOR_NEXT_STEP;
        let is_worthless =
            is_known(end) && (self.is_idle || !self.is_confirmed() && !self.awaits_paint());
        now >= deadline || is_urgent || is_worthless || is_known(self.left_at)
    }

    fn may_have_sequel(&self) -> bool {
        let last = self.last();
        !self.tracks.has_token()
            && (last.may_be_retried() || last.call.is_matched && last.ending == Ending::Done)
    }

    /// The page is going away.
    pub fn leave(&mut self, time: Time) {
        if !is_known(self.end()) {
            self.requests.iter_mut().for_each(|request| request.close(time, Ending::Aborted));
        }
        self.left_at = time;
    }

    /// Whether the tab was hidden before anything was painted.
    pub(super) fn was_hidden(&self) -> bool {
        is_known(self.hidden_at) && self.tracks.first_shown().is_none()
    }

    pub(super) fn outcome(&self) -> &'static str {
        let was_served = if self.was_hidden() {
            self.tracks.has_token()
        } else {
            self.tracks.first_shown().is_some()
        };
        let had_answer_coming =
            self.tracks.0.iter().any(|track| track.shown_kind() == Kind::Answer);
        match self.ending() {
            Ending::Failed => "error",
            Ending::Aborted if was_served => "stopped",
            Ending::Aborted => "abandoned",
            Ending::Done if is_known(self.left_at) && had_answer_coming && !was_served => {
                "abandoned"
            }
            Ending::Done => "ok",
        }
    }
}
