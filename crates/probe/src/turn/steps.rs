//! Which requests belong to one turn.

use super::{Call, Ending, Turn};
use crate::Time;
use ttft_sample::Number;

const COUNTS: [Number; 4] =
    [Number::InputTokens, Number::CachedTokens, Number::OutputTokens, Number::ReasoningTokens];

impl Turn {
    /// Whether the latest request has ended in a way after which clients come back by themselves:
    /// with a tool's result, or to try again.
    pub(super) fn invites_return(&self) -> bool {
        match self.ending {
            Ending::Done => self.decoder.calls_tool(),
            Ending::Failed => {
                matches!(self.status, 0 | 408 | 409 | 429 | 500..) && !self.tracks.has_token()
            }
            Ending::Aborted => false,
        }
    }

    /// Whether the turn has started a job on a matched URL, and the reply may come by another way.
    pub fn awaits_stream(&self) -> bool {
        let is_job = self.latest.is_matched && !self.latest.is_get && !self.decoder.is_streamed();
        is_job && self.ending == Ending::Done && !self.tracks.has_token()
    }

    /// Whether `next` belongs to this turn, given when the user last acted.
    pub fn is_continued_by(&self, next: &Call, input: Time) -> bool {
        let has_ended = self.end != 0 && self.end > input;
        let is_same_question =
            self.ending == Ending::Done || next.body_bytes == self.latest.body_bytes;
        let is_return =
            next.route == self.latest.route && is_same_question && self.invites_return();
        let is_for_app = self.is_held && !self.is_fed && (next.is_matched || next.looks_like_chat);
        let fetches_reply = self.awaits_stream()
            && next.is_matched
            && input == self.input
            && (has_ended || next.is_get);
        self.is_confirmed && (has_ended && (is_return || is_for_app) || fetches_reply)
    }

    /// Goes on with the next request.
    pub fn step(&mut self, call: &Call) {
        (self.latest, self.status, self.end, self.ending, self.is_on_channel) =
            (*call, 0, 0, Ending::Done, false);
        self.steps += 1;
        self.restart_decoder();
    }

    /// Goes on with a stream that is already open.
    pub fn join_channel(&mut self, id: crate::Id) {
        (self.latest.id, self.latest.is_get, self.end, self.is_on_channel) = (id, true, 0, true);
        self.restart_decoder();
        // Midway, the stream's first bytes would say nothing about its framing.
        self.decoder.feed(b":\n", &mut |_| {});
    }

    /// Whether this is a turn that the app has started, and `other` the request that it made for it.
    pub fn adopts(&self, other: &Turn) -> bool {
        let is_bare = self.is_held && self.first.id == 0 && !self.is_fed;
        let is_fresh = other.tracks.first_paint == 0
            && (other.end == 0 || other.first.start >= self.first.start);
        is_bare && is_fresh && other.is_confirmed && other.handle == 0 && other.input == self.input
    }

    /// Becomes the turn that the app has started.
    pub fn merge(&mut self, manual: &Turn) {
        (self.handle, self.is_held, self.labels) = (manual.handle, true, manual.labels);
        self.send = self.send.min(manual.send);
        crate::keep_first(&mut self.feedback, manual.feedback);
    }

    /// Starts on another body. What is known of the turn stays, and token counts add up.
    pub(super) fn restart_decoder(&mut self) {
        self.add_up_counts();
        let facts = self.decoder.facts;
        bytemuck::write_zeroes(&mut self.decoder);
        self.decoder.facts = facts;
    }

    /// Moves the latest body's token counts to the totals.
    pub(super) fn add_up_counts(&mut self) {
        for &field in &COUNTS {
            let (count, total) =
                (self.decoder.facts.number_or_nan(field), self.totals.number_or_nan(field));
            if !count.is_nan() {
                self.totals.set_number(field, if total.is_nan() { count } else { count + total });
            }
            self.decoder.facts.set_number(field, f64::NAN);
        }
    }
}
