//! The end that the app or a request gives a turn.

use ttft_stream::Progress;

use super::{End, ErrorKind, Outcome, Turn};
use crate::evidence::by_growth::{Activity, Form};
use crate::exchange::{Exchange, Purpose, Way};
use crate::fact::{Ending, Transport};
use crate::{Id, MS, SECOND, Time};

/// How long a Stop button may take to have its effect.
const STOPPING: Time = SECOND;
/// A page that hangs up this soon after a message has taken it for the last.
const HANGING_UP: Time = 100 * MS;

/// Why an exchange that has ended has failed, if it has.
pub(super) fn fault(exchange: &Exchange) -> Option<ErrorKind> {
    let decoder = &exchange.decoder;
    match exchange.end?.1 {
        _ if exchange.status() >= Some(400) => Some(ErrorKind::Status),
        _ if decoder.failed() && (decoder.is_recognised() || exchange.way == Way::Post) => {
            Some(ErrorKind::Stream)
        }
        // Clients hang up once they have what they came for.
        _ if decoder.progress() != Progress::Generating => None,
        Ending::Failed => Some(ErrorKind::Network),
        Ending::TimedOut => Some(ErrorKind::Timeout),
        Ending::Done if exchange.has_tokens() && decoder.is_truncated() => {
            Some(ErrorKind::Truncated)
        }
        _ => None,
    }
}

impl Turn {
    pub(super) fn end(&self) -> Option<End> {
        let decisive = self.decisive();
        if let Some((at, ending)) = self.app.and_then(|app| app.end) {
            // Where the reply ends on a shared stream, the app knows best.
            let fault =
                decisive.filter(|it| it.way == Way::Post || it.decoder.failed()).and_then(fault);
            return Some(End::new(
                at,
                match ending {
                    Ending::Aborted => Outcome::Left,
                    Ending::Done if fault.is_none() => Outcome::Ok,
                    _ => Outcome::Error(fault),
                },
            ));
        }
        let exchange = decisive?;
        if self.is_held() && (exchange.transport == Transport::App || !self.has_reply()) {
            return None;
        }
        let (at, ending) = exchange.end?;
        let is_after_reply = exchange.way != Way::Post
            && self.activity.is_some_and(|activity| at > activity.last + activity.pause);
        match fault(exchange) {
            _ if ending == Ending::Unseen => Some(End::new(at, Outcome::Unknown)),
            // What becomes of a shared stream then is no matter of this turn's.
            _ if is_after_reply && exchange.way == Way::Channel => None,
            Some(kind) => Some(End::error(at, kind)),
            None if ending == Ending::Aborted
                && exchange.decoder.progress() == Progress::Generating =>
            {
                Some(End::new(at, Outcome::Left))
            }
            None if exchange.has_tokens() => Some(End::new(at, Outcome::Ok)),
            None if self.reply.is_some() => self.end_with_reply(exchange, at),
            None => self.end_without_reply(exchange, at),
        }
    }

    /// Ends an exchange. Where its format has no known end, an abort may only be the page hanging up.
    pub fn close(&mut self, id: Id, time: Time, ending: Ending) {
        let is_by_user = self.clicked.is_some_and(|clicked| time - clicked < STOPPING);
        self.end_errand(id, time, ending, is_by_user);
        if let Some(exchange) = self.exchange_mut(id) {
            let is_after_message = |last| exchange.way != Way::Post || time - last < HANGING_UP;
            let is_hang_up = ending == Ending::Aborted
                && !is_by_user
                && !exchange.decoder.is_recognised()
                && exchange.last_chunk.is_some_and(is_after_message);
            exchange.close(time, if is_hang_up { Ending::Closed } else { ending });
        }
    }

    fn end_with_reply(&self, exchange: &Exchange, at: Time) -> Option<End> {
        let is_last_word = match self.reply?.form {
            // A reply that grows from whole responses is being polled for.
            Form::Grown => exchange.is_stream(),
            _ => exchange.way == Way::Post || exchange.is_stream(),
        };
        (self.carries_reply(exchange) && is_last_word)
            .then(|| self.after_reply(End::new(at, Outcome::Ok)))
    }

    fn end_without_reply(&self, exchange: &Exchange, at: Time) -> Option<End> {
        let is_recognised = exchange.decoder.is_recognised();
        // Anything else may have started a job, whose reply comes another way.
        let was_the_reply = exchange.is_stream() || is_recognised || exchange.is_reply_expected;
        // The site vouches for the URL, and the page may show its text where the probe cannot see.
        let may_be_unseen =
            exchange.purpose == Purpose::Matched && !exchange.is_reply_expected && !is_recognised;
        let has_content = exchange.last_chunk.is_some();
        was_the_reply.then(|| match self.failure_sign().or(self.complaint) {
            Some(_) => End::error(at, ErrorKind::Stream),
            None if has_content && (may_be_unseen || self.hidden_at.is_some()) => {
                End::new(at, Outcome::Ok)
            }
            None if self.is_doubtful || !exchange.is_read() => End::new(at, Outcome::Unknown),
            None => End::error(at, ErrorKind::Empty),
        })
    }

    /// When a message of no known format last spoke of a failure.
    pub(super) fn failure_sign(&self) -> Option<Time> {
        let current = self.exchanges.iter().rev().find(|exchange| exchange.follows_up);
        let since = current.and_then(|exchange| exchange.start);
        self.exchanges
            .iter()
            .filter_map(|it| it.failure_sign)
            .max()
            .filter(|sign| Some(*sign) > since)
    }

    pub(super) fn shown_failure(&self) -> Option<Time> {
        self.alert.or(self.complaint)
    }

    /// Corrects the end of a reply of no known format, which may have been an error's text or cut short.
    pub(super) fn after_reply(&self, end: End) -> End {
        let (Some(reply), Some(Activity { last, pause })) = (self.reply, self.activity) else {
            return end;
        };
        let is_stop = |click: &Time| (last - STOPPING..last + pause).contains(click);
        let sign = match reply.form {
            Form::Grown => (self.source().and_then(|source| source.failure_sign))
                .filter(|sign| (reply.paint.time..last + pause + STOPPING).contains(sign)),
            _ => self.failure_sign().or(self.shown_failure()),
        };
        match (self.interruption.filter(is_stop), sign) {
            (Some(click), _) if reply.form == Form::Grown => End::new(click, Outcome::Left),
            (_, Some(sign)) => End::error(sign, ErrorKind::Stream),
            _ => end,
        }
    }
}
