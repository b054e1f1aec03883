//! Is this a chat? Only this module decides that.
//!
//! The site or the app may say so, or a stream may be in a known format. Failing that, a reply that grows
//! proves it, and what has been proved on a page is remembered: from then on that field's short replies
//! and failures count too. When in doubt nothing is stored, and never failures without their successes.

mod memory;
mod requests;

use memory::Brought;
pub use memory::Chats;
pub use requests::picks_up;

use crate::evidence::by_growth::{Form, Reply};
use crate::exchange::{Exchange, Purpose, Way};
use crate::fact::Transport;
use crate::turn::{ErrorKind, Outcome, Turn};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Chat,
    /// A failure that counts if its field or its route goes on to have a reply.
    ChatIfProved,
    NoChat,
}

impl Chats {
    /// Whether text that behaves like a reply is one.
    pub fn accepts(&self, turn: &Turn, reply: &Reply) -> bool {
        let carrier = reply.paint.arrival.and_then(|arrival| turn.exchange(arrival.stream));
        let is_for_model = turn.app.is_some() || turn.exchanges.iter().any(Exchange::is_for_model);
        let is_expected = is_for_model
            || self.is_from_chat_field(turn)
            || self.has_seen_reply() && turn.has_asked() && (turn.has_echo || turn.has_call());
        match (reply.form, carrier) {
            (_, None) if !self.trusts_page_alone => false,
            (Form::Grown, None) => {
                let is_familiar = turn.input.is_some() && self.looks.contains(&reply.place.look);
                is_for_model || is_familiar || turn.is_message() && turn.has_echo
            }
            (Form::Grown, Some(carrier)) => {
                is_expected || turn.is_message() || grows_in_answer(turn, reply, carrier)
            }
            (Form::Familiar, None) => is_expected && self.has_unseen_replies,
            (Form::Familiar, Some(_)) => is_expected,
            (Form::Lone, None) => false,
            (Form::Lone, Some(carrier)) => {
                (is_for_model || is_expected && carrier.is_reply_expected)
                    && is_last_word(turn, carrier)
            }
        }
    }

    pub fn verdict(&self, turn: &Turn, outcome: Outcome) -> Verdict {
        let is_from_chat = self.is_from_chat_field(turn) && (turn.has_echo || turn.has_call());
        let is_chats_own =
            |it: &Exchange| is_chat_stream(turn, it) || self.shows_outcome(turn, it, outcome);
        match outcome {
            Outcome::Unknown => Verdict::NoChat,
            _ if turn.app.is_some() || turn.reply.is_some() || is_from_chat => Verdict::Chat,
            _ if turn.exchanges.iter().any(is_chats_own) => Verdict::Chat,
            Outcome::Error(kind) if turn.input.is_some() && kind != Some(ErrorKind::Timeout) => {
                Verdict::ChatIfProved
            }
            _ => Verdict::NoChat,
        }
    }

    /// Whether a request that is a chat's shows by itself how a turn with no reply has ended. One that may
    /// only have started a job shows less.
    fn shows_outcome(&self, turn: &Turn, request: &Exchange, outcome: Outcome) -> bool {
        let is_unmeasurable = self.brought(&request.route) == Some(Brought::Nothing);
        if request.way != Way::Post || request.purpose < Purpose::KnownRoute || is_unmeasurable {
            return false;
        }
        let wants_reply = request.purpose == Purpose::AsksModel || request.is_reply_expected;
        match outcome {
            Outcome::Ok => request.is_reply_expected && turn.input.is_some(),
            Outcome::Error(Some(ErrorKind::Empty)) => {
                request.is_reply_expected && turn.input.is_some()
                    || wants_reply && request.last_chunk.is_none()
            }
            Outcome::Error(_) => {
                request.has_failed() && turn.input.is_some()
                    || wants_reply && (request.has_failed() || request.is_stream())
            }
            _ => wants_reply && (request.is_open() || request.was_aborted()),
        }
    }
}

/// Whether the site vouches for an exchange, or its format does.
fn is_chat_stream(turn: &Turn, exchange: &Exchange) -> bool {
    // A GET that nobody asked for is a subscription until a token comes.
    let is_awaited = exchange.way == Way::Post || exchange.has_tokens() || turn.input.is_some();
    // A reply in one piece that nobody sees is the app's own business, such as a title.
    let is_for_user = exchange.is_stream() || turn.first_paint().is_some();
    is_awaited
        && (exchange.purpose == Purpose::Matched || exchange.decoder.is_recognised() && is_for_user)
}

/// After a mere click it takes more: a log's line grows a little too, and so may a feed that was only opened.
fn grows_in_answer(turn: &Turn, reply: &Reply, carrier: &Exchange) -> bool {
    let is_the_response = carrier.way == Way::Post && carrier.decoder.is_plain_text();
    (turn.has_asked() || turn.field().is_some())
        && (turn.has_echo || reply.is_convincing || is_the_response)
}

/// What came on a channel, or before the turn's last request, may be a status.
fn is_last_word(turn: &Turn, carrier: &Exchange) -> bool {
    let last = turn.exchanges.iter().rev().find(|it| it.is_read() || turn.is_call(it));
    (carrier.way != Way::Channel || carrier.transport == Transport::App)
        && !carrier.is_open()
        && last.is_some_and(|last| last.id == carrier.id || last.way == Way::Channel)
}
