//! Which requests belong to a turn, and what part each plays.

use alloc::vec::Vec;

use super::tools::Errands;
use super::{ErrorKind, Outcome, Stage, Turn};
use crate::evidence::by_growth::Form;
use crate::exchange::{Exchange, Purpose, Way};
use crate::fact::Transport;
use crate::{Id, MS, SECOND, Time};

const EXCHANGES: usize = 48;
/// A request that starts this soon after the input, or after such a request ends, is preparation:
/// fetching a key, uploading a file, creating the conversation. It renews the patience.
const PREPARATION_GAP: Time = 250 * MS;
/// Long polling looks like endless preparation.
const LONGEST_PREPARATION: Time = 30 * SECOND;

impl Turn {
    pub fn add(&mut self, exchange: Exchange) {
        if self.exchanges.len() == EXCHANGES {
            // The first may have carried the message.
            let spare =
                self.exchanges.iter().skip(1).position(|it| !it.is_open() && !self.is_call(it));
            let removed = self.exchanges.remove(1 + spare.unwrap_or(0));
            self.told_calls.is_cut |= removed.has_tokens();
        }
        if exchange.follows_up {
            self.errands = Errands::default();
        }
        self.exchanges.push(exchange);
    }

    /// The turn's share of a stream, which it begins to listen to if it did not open it.
    pub fn join(&mut self, id: Id, transport: Transport) -> Option<&mut Exchange> {
        if self.exchange(id).is_none() {
            self.add(Exchange::channel(id, transport));
        }
        self.exchange_mut(id)
    }

    /// Whether an exchange is the chat's own, and not some other request of the page.
    pub fn is_call(&self, exchange: &Exchange) -> bool {
        let least = if exchange.way == Way::Channel {
            Purpose::CarriesMessage
        } else {
            Purpose::KnownRoute
        };
        exchange.purpose >= least
            || exchange.follows_up
            || exchange.decoder.is_recognised()
            || exchange.has_tokens()
            || self.carries_reply(exchange)
    }

    pub fn has_call(&self) -> bool {
        self.exchanges.iter().any(|exchange| self.is_call(exchange))
    }

    /// Whether something has gone out that holds the message, or that goes to the chat.
    pub fn has_sent_message(&self) -> bool {
        self.exchanges.iter().any(|exchange| exchange.purpose > Purpose::Unknown)
    }

    /// Whether a request is open that may yet prove to bring the reply.
    pub fn awaits_response(&self) -> bool {
        !self.has_reply() && self.exchanges.iter().any(|it| it.way == Way::Post && it.is_open())
    }

    pub(super) fn carries_reply(&self, exchange: &Exchange) -> bool {
        self.reply.and_then(|reply| reply.paint.arrival).is_some_and(|it| it.stream == exchange.id)
    }

    /// The exchanges whose tokens count. The app may also feed what a request brings.
    pub(super) fn decoded(&self) -> Vec<&Exchange> {
        let mut all = Vec::from_iter(self.exchanges.iter().filter(|it| it.has_tokens()));
        // A reply in one piece before a streamed one was the app's own question, and is not shown.
        for is_better in [|it: &Exchange| it.transport != Transport::App, Exchange::is_stream] {
            if all.iter().any(|it| is_better(it)) {
                all.retain(|it| {
                    is_better(it) || it.decoder.calls_tool() && it.transport != Transport::App
                });
            }
        }
        all
    }

    /// The exchange that has brought the reply, or its latest part.
    pub fn source(&self) -> Option<&Exchange> {
        let carrier = self.exchanges.iter().find(|exchange| self.carries_reply(exchange));
        carrier.or_else(|| self.decoded().pop())
    }

    /// The exchange whose end is the turn's.
    pub(super) fn decisive(&self) -> Option<&Exchange> {
        let calls = || self.exchanges.iter().rev().filter(|exchange| self.is_call(exchange));
        let is_sure =
            self.has_tokens() || self.reply.is_some_and(|reply| reply.form == Form::Grown);
        // An error's text looks like a reply in one piece.
        let refused =
            calls().find(|it| it.way == Way::Post).filter(|it| it.has_failed() && !is_sure);
        refused.or_else(|| match self.source() {
            Some(source) => calls().find(|it| it.id == source.id || it.follows_up),
            None => calls().next(),
        })
    }

    /// The request that most likely held the message, if it has failed.
    pub fn refused(&self) -> Option<&Exchange> {
        let posts = self.exchanges.iter().filter(|exchange| exchange.way == Way::Post);
        let likeliest = posts.max_by_key(|exchange| exchange.purpose).filter(|it| it.has_failed());
        // A message may have gone another way, and this be a blocked call to analytics.
        likeliest.filter(|it| it.purpose > Purpose::Unknown || !self.is_message())
    }

    /// What the turn's `steps` counts. A reply on a GET or a channel is preceded by what asked for it.
    pub fn steps(&self) -> Vec<&Exchange> {
        let decisive = self.decisive().map(|exchange| exchange.id);
        let is_step = |it: &Exchange| {
            let is_repeated = |next: &Exchange| next.follows_up && next.route == it.route;
            Some(it.id) == decisive
                || it.is_for_model()
                || self.carries_reply(it)
                || it.has_tokens()
                || it.way == Way::Post && self.exchanges.iter().any(is_repeated)
        };
        let asking = || self.exchanges.iter().filter(|it| it.way != Way::Get && it.start.is_some());
        let starter = (asking().find(|it| is_step(it) && it.way == Way::Post))
            .or_else(|| self.refused().filter(|_| !self.has_reply()))
            .or_else(|| asking().find(|it| it.purpose > Purpose::Unknown))
            .map(|starter| starter.id);
        self.exchanges.iter().filter(|it| is_step(it) || Some(it.id) == starter).collect()
    }

    /// Whether the app makes `next` by itself, to try again or with a tool's result.
    pub fn is_followed_up_by(&self, next: &Exchange) -> bool {
        let (Stage::Ended(end), Some(last)) = (self.stage(), self.decisive()) else { return false };
        let invites_return = match end.outcome {
            Outcome::Ok => last.decoder.calls_tool(),
            // Some apps pass a message through several jobs, of which only the last replies.
            Outcome::Error(Some(ErrorKind::Empty)) | Outcome::Unknown => last.way == Way::Post,
            Outcome::Error(_) | Outcome::Left => true,
        };
        let is_repeat = |it: &&Exchange| it.route == next.route && it.way == next.way;
        invites_return && !self.is_closed_by_app() && self.steps().iter().any(is_repeat)
    }

    /// Whether `next` repeats a request that failed before anything showed it to be the chat's.
    pub fn is_retried_by(&self, next: &Exchange) -> bool {
        let has_failed =
            |it: &Exchange| it.way == Way::Post && it.route == next.route && it.has_failed();
        !self.has_reply() && next.way == Way::Post && self.exchanges.iter().any(has_failed)
    }

    /// Whether the turn has had what the user sent for, or was given up. A later request is not its own.
    pub fn is_served(&self) -> bool {
        let is_reply =
            |it: &Exchange| it.has_tokens() && (it.is_stream() || it.purpose == Purpose::Matched);
        match self.stage() {
            Stage::Ended(end) if end.outcome != Outcome::Ok => end.outcome == Outcome::Left,
            _ => match self.reply {
                Some(reply) => reply.form == Form::Grown,
                None => self.first_paint().is_some() || self.exchanges.iter().any(is_reply),
            },
        }
    }

    pub fn last_end(&self) -> Option<Time> {
        self.exchanges.iter().filter_map(|exchange| Some(exchange.end?.0)).max()
    }

    /// Until when a request counts as the effect of the input, with nothing else to go by.
    pub(super) fn patience_until(&self) -> Time {
        let (mut ready, patience) = match (&self.input, self.app) {
            (Some(input), _) => (input.handled, input.patience()),
            (None, Some(app)) => (app.start, 2 * SECOND),
            (None, None) => return self.send,
        };
        for exchange in &self.exchanges {
            if let (Some(start), Some((end, _))) = (exchange.start, exchange.end)
                && start < ready + PREPARATION_GAP
            {
                ready = ready.max(end);
            }
        }
        (ready + patience).min(self.send + LONGEST_PREPARATION)
    }

    /// Whether what starts at `time` may be the effect of the turn's send.
    pub fn may_cause(&self, time: Time) -> bool {
        let is_sure = self.is_message() || self.has_echo || self.is_held() && self.has_call();
        !self.is_served()
            && time < if is_sure { self.send + LONGEST_PREPARATION } else { self.patience_until() }
    }

    /// Takes out a request that has a reply of its own beside another's, as when two models answer.
    pub fn take_parallel(&mut self) -> Option<Exchange> {
        let is_reply = |it: &Exchange| {
            it.way == Way::Post
                && (it.purpose >= Purpose::AsksModel
                    || it.decoder.is_recognised() && it.is_stream())
        };
        let mut replies = self.exchanges.iter().enumerate().filter(|(_, it)| is_reply(it));
        let mut earlier = replies.next()?.1;
        let (index, _) = replies.find(|(_, later)| {
            let earlier = core::mem::replace(&mut earlier, later);
            earlier.end.is_none_or(|(end, _)| later.start < Some(end))
        })?;
        Some(self.exchanges.remove(index))
    }
}
