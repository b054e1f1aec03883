//! A turn's calls of tools, and the answer that follows the last of them.

use alloc::vec::Vec;

use ttft_stream::Kind;

use super::{Outcome, Turn};
use crate::evidence::Paint;
use crate::exchange::{Exchange, Part};
use crate::fact::Ending;
use crate::wire::Arrival;
use crate::{Id, SECOND, Time};

/// A request that starts this soon after a call, or after another such request, is the tool at work.
const ERRAND_GAP: Time = SECOND;
const ERRANDS: usize = 16;
/// How long a tool that is seen to be at work may take,
const FOR_RUNNING_TOOL: Time = 300 * SECOND;
/// and the model after its result.
const FOR_ANSWER: Time = 60 * SECOND;
/// How long a tool that is not seen may take.
pub const FOR_NEXT_STEP: Time = 10 * SECOND;

/// The requests that the page makes while it owes the model a tool's result.
#[derive(Default)]
pub struct Errands {
    open: Vec<Id>,
    last_end: Option<Time>,
    /// When the user stopped one.
    pub stopped: Option<Time>,
}

impl Turn {
    /// The exchanges whose parts count. Reasoning may have begun in one that has no token yet.
    pub(super) fn telling(&self) -> Vec<&Exchange> {
        let decoded = self.decoded();
        let tells = |it: &&Exchange| match it.has_tokens() {
            true => decoded.iter().any(|other| other.id == it.id),
            false => it.decoder.is_recognised(),
        };
        self.exchanges.iter().filter(tells).collect()
    }

    /// The app says that a tool has been called, or has given its result.
    pub fn tell_tool(&mut self, name: &[u8], is_result: bool, time: Time) {
        match is_result {
            true => self.told_calls.result_of(name, time),
            false => self.told_calls.call(None, name, time),
        }
        self.exchanges.iter_mut().for_each(|exchange| exchange.tokens.parts.interrupt(time));
    }

    /// When the last call began, or had its result.
    pub(super) fn last_call(&self) -> Option<Time> {
        let mut last = None;
        let streamed = self.telling().into_iter().map(|it| &it.tokens.parts);
        for parts in streamed.chain([&self.told_calls]) {
            for call in parts.list.iter().filter(|part| part.kind == Kind::Tool) {
                last = last.max(call.result.or(Some(call.start)));
            }
        }
        last
    }

    /// The first answer after the last call, and the exchange that brought it.
    pub(super) fn final_part(&self) -> Option<(&Exchange, &Part)> {
        let last_call = self.last_call();
        self.telling().into_iter().find_map(|exchange| {
            // Parts that came in one chunk have one time.
            let parts = &exchange.tokens.parts.list;
            let after_calls = parts.rsplit(|part| part.kind == Kind::Tool).next()?;
            let is_final = |it: &&Part| it.kind == Kind::Answer && Some(it.start) >= last_call;
            Some((exchange, after_calls.iter().find(is_final)?))
        })
    }

    /// The first paint of the answer after a call.
    pub(super) fn find_paint_after_call(&self) -> Option<Paint> {
        let last_call = self.last_call()?;
        let (time, arrival) = match self.final_part() {
            Some((exchange, part)) => (part.painted?, Some(Arrival::new(exchange.id, part.start))),
            None => (self.silence.resumed.filter(|time| *time > last_call)?, None),
        };
        let (kind, is_settled) = (Kind::Answer, true);
        Some(Paint { time, kind, arrival, is_settled, settles_at: None, look: None })
    }

    pub(super) fn final_paint(&self) -> Option<Time> {
        let answer = self.answer_paint()?.time;
        let Some(last_call) = self.last_call() else { return Some(answer) };
        let first = self.opening(Kind::Answer).map(|it| it.arrival.time);
        let is_first = match self.final_part() {
            Some((_, part)) => first == Some(part.start),
            None => self.reply.is_some() && answer > last_call,
        };
        let after_call = self.find_paint_after_call().map(|paint| paint.time);
        if is_first {
            Some(answer)
        } else {
            after_call.filter(|it| self.hidden_at.is_none_or(|at| *it <= at))
        }
    }

    /// When the reply stopped for a tool of the page's or the app's, if it has not gone on since.
    pub fn paused_for_tool(&self) -> Option<Time> {
        let end = self.end();
        if self.is_closed_by_app() || end.is_some_and(|end| end.outcome != Outcome::Ok) {
            return None;
        }
        let has_gone_on = || self.final_part().is_some() || self.final_paint().is_some();
        let told = self.told_calls.list.last().filter(|_| !has_gone_on()).map(|call| call.start);
        let calls_tool = self.decisive().is_some_and(|exchange| exchange.decoder.calls_tool());
        end.filter(|_| calls_tool).map(|end| end.at).or(told)
    }

    /// Until when the turn waits for a tool, whatever else is due.
    pub(super) fn deadline_for_tool(&self) -> Option<Time> {
        let paused = self.paused_for_tool().filter(|_| self.errands.stopped.is_none())?;
        let told = &self.told_calls.list;
        let is_running = !self.errands.open.is_empty() || told.iter().any(|it| it.result.is_none());
        let after_result = told.iter().filter_map(|call| call.result).max();
        let after_errand = self.errands.last_end.unwrap_or(paused).max(paused) + FOR_NEXT_STEP;
        let deadline = match self.end() {
            _ if is_running => Time::MAX,
            Some(_) => after_errand.max(after_result.map_or(0, |time| time + FOR_NEXT_STEP)),
            None => after_result? + FOR_ANSWER,
        };
        Some(deadline.min(paused + FOR_RUNNING_TOOL))
    }

    pub fn begin_errand(&mut self, id: Id, time: Time) {
        let ready =
            self.paused_for_tool().map(|paused| self.errands.last_end.unwrap_or(0).max(paused));
        if ready.is_some_and(|ready| time < ready + ERRAND_GAP) && self.errands.open.len() < ERRANDS
        {
            self.errands.open.push(id);
        }
    }

    pub(super) fn end_errand(&mut self, id: Id, time: Time, ending: Ending, is_by_user: bool) {
        if self.errands.open.contains(&id) {
            self.errands.open.retain(|other| *other != id);
            self.errands.last_end = Some(time);
            if ending == Ending::Aborted && is_by_user {
                self.errands.stopped = Some(time);
            }
        }
    }
}
