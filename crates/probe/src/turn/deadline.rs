//! How long a turn stays open in each stage, if nothing more happens.

use ttft_stream::Kind;

use super::tools::FOR_NEXT_STEP;
use super::{End, Outcome, Stage, Turn};
use crate::chat::Chats;
use crate::evidence::by_growth::Form;
use crate::exchange::{Exchange, Purpose, Way};
use crate::{MS, SECOND, Time};

/// For the reply to a field that is known to be a chat's, or to a request that holds the message,
const FOR_KNOWN_CHAT: Time = 300 * SECOND;
/// for one that has a way to come,
const FOR_OPEN_STREAM: Time = 60 * SECOND;
/// and for one whose requests have all ended, as a comment's do.
const FOR_UNSEEN_STREAM: Time = 10 * SECOND;
/// An app that has said nothing of its turn for this long has forgotten it.
const FOR_APP: Time = 900 * SECOND;
/// A spinner can be an alert too, so an alert ends no wait at once.
const AFTER_ALERT: Time = 15 * SECOND;

/// This much silence ends a reply that has grown,
const AFTER_GROWTH: Time = 5 * SECOND;
/// and this much any other, which may yet prove to have been a status.
const AFTER_PIECE: Time = 10 * SECOND;

/// After the end: for a retry, or a typewriter effect to begin,
const FOR_LATECOMERS: Time = 3 * SECOND;
/// and for the next frame and the Resource Timing entry.
const FOR_BROWSER: Time = 300 * MS;

impl Turn {
    /// `None` while a request is sure to end the turn. `hidden_at` is since when the tab is hidden.
    pub fn deadline(&self, chats: &Chats, hidden_at: Option<Time>) -> Option<Time> {
        let deadline = match self.stage() {
            Stage::Sent => Some(self.patience_until()),
            Stage::Waiting => self.deadline_for_reply(chats),
            Stage::Showing => self.deadline_for_silence(hidden_at),
            Stage::Ended(end) => Some(end.at + self.linger(end, hidden_at)),
        };
        deadline.and(deadline.max(self.deadline_for_tool()))
    }

    fn deadline_for_reply(&self, chats: &Chats) -> Option<Time> {
        let any = |test: &dyn Fn(&Exchange) -> bool| self.exchanges.iter().any(test);
        let is_for_model = |it: &Exchange| it.way == Way::Post && it.purpose >= Purpose::AsksModel;
        if self.has_own_stream() && any(&|it| it.way == Way::Post) {
            return None;
        } else if self.is_held() {
            return Some(self.send + FOR_APP);
        }
        let is_likely = self.is_message() || self.has_echo;
        let has_channel = any(&|it| it.way == Way::Channel);
        let last_end = self.last_end().unwrap_or(self.send);
        let deadline = if chats.is_from_chat_field(self) && (self.has_echo || self.has_call())
            || any(&|it| it.is_open() && it.way == Way::Post && it.purpose > Purpose::Unknown)
        {
            self.send + FOR_KNOWN_CHAT
        } else if any(&|it| it.is_open() && it.way != Way::Channel || is_for_model(it))
            || has_channel && (is_likely || chats.has_seen_reply())
            || (self.is_message() && self.has_echo || self.may_ask_unseen)
                && self.exchanges.is_empty()
        {
            self.send + FOR_OPEN_STREAM
        } else if is_likely || has_channel || self.has_call() {
            (last_end + FOR_UNSEEN_STREAM).min(self.send + FOR_OPEN_STREAM)
        } else if any(&|it| it.way == Way::Post && it.has_failed()) {
            self.patience_until().max(last_end + self.time_to_retry())
        } else {
            self.patience_until()
        };
        let after_sign = self.failure_sign().map(|sign| sign + FOR_LATECOMERS);
        let after_alert = self.shown_failure().map(|alert| alert + AFTER_ALERT);
        Some(after_sign.or(after_alert).map_or(deadline, |sooner| sooner.min(deadline)))
    }

    fn deadline_for_silence(&self, hidden_at: Option<Time>) -> Option<Time> {
        let activity = self.latest_activity().filter(|_| !self.has_own_stream())?;
        let has_grown = self.reply.is_some_and(|reply| reply.form == Form::Grown);
        let silence = match hidden_at {
            _ if self.is_held() => FOR_APP,
            Some(hidden_at) if has_grown && hidden_at > activity.last + activity.pause => 0,
            _ if has_grown => AFTER_GROWTH,
            _ if self.has_tokens() && self.opening(Kind::Answer).is_none() => FOR_OPEN_STREAM,
            _ => AFTER_PIECE,
        };
        Some(activity.last + silence)
    }

    fn linger(&self, end: End, hidden_at: Option<Time>) -> Time {
        let may_go_on = !self.is_closed_by_app()
            && self
                .clicked
                .is_none_or(|clicked| end.outcome != Outcome::Left || clicked + SECOND < end.at);
        let is_unsettled = self.hidden_at.is_none()
            && match self.reply {
                Some(reply) => reply.form != Form::Grown,
                None => {
                    self.has_tokens() && !self.answer_paint().is_some_and(|paint| paint.is_settled)
                        || self.final_part().is_some() && self.final_paint().is_none()
                }
            };
        let has_timing = self.steps().first().is_some_and(|first| first.timing.is_some());
        match end.outcome {
            Outcome::Ok if may_go_on && self.is_held() => FOR_NEXT_STEP,
            // A tab that has just been hidden may be shut down with no further notice.
            _ if hidden_at.is_some_and(|hidden_at| hidden_at > end.at) => 0,
            Outcome::Ok if is_unsettled || !self.has_reply() && self.app.is_none() => {
                let settles_at = self.answer_paint().and_then(|paint| paint.settles_at);
                let settles_at = self.final_paint().and(settles_at);
                settles_at.map_or(FOR_LATECOMERS, |time| time - end.at)
            }
            Outcome::Ok if has_timing && self.reply.is_none() => 0,
            Outcome::Ok => FOR_BROWSER,
            _ if may_go_on => self.time_to_retry(),
            _ => FOR_BROWSER,
        }
    }

    /// How long after a failure the app may still try again.
    fn time_to_retry(&self) -> Time {
        let asked = self.exchanges.iter().rev().find_map(|it| it.response?.1.retry_after);
        asked.map_or(0, |pause| pause + SECOND).clamp(FOR_LATECOMERS, FOR_KNOWN_CHAT)
    }
}
