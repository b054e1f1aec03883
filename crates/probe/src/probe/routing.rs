//! Which turn a request or a chunk is evidence for. Each function gives that turn's place.

use super::Probe;
use crate::exchange::{Exchange, Purpose, Way};
use crate::turn::{Outcome, Stage, Turn};
use crate::{Id, SECOND, Time};

impl Probe {
    /// The turn of the user's latest input, if what starts at `time` may be its effect.
    pub(super) fn cause(&self, time: Time) -> Option<usize> {
        self.newest(&|turn| {
            turn.input.is_some() && Some(turn.send) == self.last_input && turn.may_cause(time)
        })
    }

    /// The waiting turn whose typed message is in `body`.
    pub(super) fn sender_of(&self, body: &[u8]) -> Option<usize> {
        self.newest(&|turn| {
            let typed = turn.input.as_ref().filter(|input| input.field.is_some());
            !turn.is_served() && typed.is_some_and(|input| input.is_sent_in(body))
        })
    }

    /// The turn that the app goes on with by itself, trying again or bringing a tool's result.
    pub(super) fn repeated_by(&self, time: Time, request: &Exchange) -> Option<usize> {
        let cause = self.cause(time).map(|index| &self.turns[index]);
        self.newest(&|turn| {
            // A click around the last request's end, or since, may be the user's own retry.
            let is_prompted = cause.is_some_and(|cause| {
                cause.send > turn.send
                    && (cause.is_message() || Some(cause.send + SECOND) >= turn.last_end())
            });
            !is_prompted && (turn.is_followed_up_by(request) || turn.is_retried_by(request))
        })
    }

    /// The turn that any other request belongs to. An idle click may have come since its send.
    pub(super) fn owner(&self, time: Time, request: &Exchange, body: &[u8]) -> Option<usize> {
        let cause = self.cause(time);
        let claimant = self.newest(&|turn| {
            let is_latest = Some(turn.send) >= self.last_input;
            let has_ended = matches!(turn.stage(), Stage::Ended(_));
            let is_for_app = turn.is_held() && is_latest && (has_ended || turn.may_cause(time));
            let has_asked = turn.is_message() || is_latest && turn.has_call();
            is_for_app || request.way == Way::Get && has_asked && lacks_stream(turn)
        });
        let is_typed = cause.is_some_and(|index| self.turns[index].field().is_some());
        let sender =
            || self.sender_of(body).filter(|index| !is_typed && !self.turns[*index].has_call());
        claimant.max(sender()).or(cause)
    }

    /// The turn that is to have what a request or a socket brings.
    pub(super) fn listener(&self, stream: Id) -> Option<usize> {
        let opener = self.newest(&|turn| turn.exchange(stream).is_some_and(Exchange::is_open));
        let keeper = self.newest(&|turn| turn.exchange(stream).is_some_and(|it| is_kept(turn, it)));
        keeper.or_else(|| {
            // Any other stream may outlive what opened it, and bring the reply to whatever was asked last.
            let asker = self.newest(&|turn| {
                let is_waiting = !turn.has_tokens() && !matches!(turn.stage(), Stage::Ended(_));
                is_waiting && turn.has_asked() && !turn.is_aside
            });
            asker.max(opener.filter(|index| !self.turns[*index].is_aside)).or(opener)
        })
    }
}

/// Whether a GET may fetch the reply: that of a job which the turn has started, or one that broke off.
fn lacks_stream(turn: &Turn) -> bool {
    match turn.stage() {
        Stage::Ended(end) => !matches!(end.outcome, Outcome::Ok | Outcome::Left),
        _ => !turn.is_served() && !turn.has_own_stream(),
    }
}

/// Whether a stream is the turn's alone: it is in mid-reply, or answers what the turn has posted.
fn is_kept(turn: &Turn, stream: &Exchange) -> bool {
    let is_posted =
        stream.way == Way::Post && (turn.input.is_some() || stream.purpose > Purpose::Unknown);
    stream.is_open() && (is_posted || stream.has_tokens())
}
