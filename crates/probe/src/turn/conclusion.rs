//! How a turn ends that neither the app nor a request has ended: by silence, or by the user moving on.

use ttft_stream::Progress;

use super::ending::fault;
use super::{End, ErrorKind, Outcome, Turn};
use crate::evidence::by_growth::Activity;
use crate::exchange::{Exchange, Purpose, Way};
use crate::{SECOND, Time};

impl Turn {
    /// How the reply has gone on lately, by the page or by its tokens.
    pub(super) fn latest_activity(&self) -> Option<Activity> {
        let by_tokens = || Some(Activity { last: self.source()?.tokens.pace.last?, pause: SECOND });
        self.activity.or_else(by_tokens)
    }

    /// Whether a request of the turn's own is sure to end with the reply.
    pub fn has_own_stream(&self) -> bool {
        let is_own =
            |it: &Exchange| it.way == Way::Post || it.way == Way::Get && it.decoder.is_recognised();
        self.decisive().is_some_and(|exchange| exchange.is_open() && is_own(exchange))
    }

    /// Whether the reply is still awaited or still growing.
    pub fn is_under_way(&self, time: Time) -> bool {
        match self.latest_activity() {
            _ if self.end().is_some() => false,
            _ if self.has_own_stream() || self.is_held() || self.paused_for_tool().is_some() => {
                true
            }
            Some(activity) => time < activity.last + activity.pause,
            None => self.likely_failure().is_none(),
        }
    }

    /// With no reply, whatever suggests why.
    pub(super) fn likely_failure(&self) -> Option<End> {
        let broken = self
            .exchanges
            .iter()
            .find(|it| it.way == Way::Channel && it.start.is_some() && it.has_failed());
        let refusal =
            self.refused().or(broken).and_then(|it| Some(End::error(it.end?.0, fault(it)?)));
        refusal.or_else(|| {
            Some(End::error(self.failure_sign().or(self.shown_failure())?, ErrorKind::Stream))
        })
    }

    /// The turn's end, now that it cannot wait any longer: its time is up, or the user `has_left` it.
    pub fn conclude(&self, time: Time, has_left: bool) -> End {
        let left = self.errands.stopped.or(has_left.then_some(time));
        if let Some(left) = self.paused_for_tool().and(left) {
            return End::new(left, Outcome::Left);
        }
        self.end().unwrap_or_else(|| match self.latest_activity() {
            Some(activity) => self.conclude_reply(activity, time, has_left),
            None => self.likely_failure().unwrap_or_else(|| self.conclude_wait(time, has_left)),
        })
    }

    fn conclude_reply(&self, Activity { last, .. }: Activity, time: Time, has_left: bool) -> End {
        let decoder = self.source().map(|source| &source.decoder);
        let is_finished = decoder.is_some_and(|it| it.progress() != Progress::Generating);
        if decoder.is_some_and(|it| it.is_recognised() && it.failed()) {
            End::error(last, ErrorKind::Stream)
        } else if has_left && !is_finished && self.is_under_way(time) {
            End::new(time, Outcome::Left)
        } else {
            self.after_reply(End {
                at: last,
                outcome: Outcome::Ok,
                is_by_silence: self.reply.is_some(),
            })
        }
    }

    fn conclude_wait(&self, time: Time, has_left: bool) -> End {
        let has_heard =
            self.exchanges.iter().any(|it| it.way != Way::Post && it.last_chunk.is_some());
        let may_have_had_reply = self.is_doubtful || self.hidden_at.is_some() && has_heard;
        let is_surely_waiting = self.has_own_stream();
        let job = self.decisive().filter(|it| it.purpose == Purpose::Matched).and_then(|it| it.end);
        match (self.interruption, job) {
            _ if may_have_had_reply && !is_surely_waiting && self.app.is_none() => {
                End::new(time, Outcome::Unknown)
            }
            (Some(click), _) if !is_surely_waiting => End::new(click, Outcome::Left),
            _ if has_left => End::new(time, Outcome::Left),
            _ if self.is_held() => End::new(time, Outcome::Unknown),
            // The site vouches for the request, and it succeeded.
            (_, Some((at, _))) => End::new(at, Outcome::Ok),
            _ => End::error(time, ErrorKind::Timeout),
        }
    }
}
