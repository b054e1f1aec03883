//! What a turn was spent on, by when its tokens and results arrived.

use alloc::vec::Vec;

use ttft_sample::{Activity, Label, Number, limits};
use ttft_stream::Kind;

use super::{End, Outcome, Turn};
use crate::exchange::{Exchange, Part};
use crate::sample::{Sample, Span};
use crate::{MS, Time};

/// A shorter gap is only the time between two tokens.
const SHORTEST_WAIT: Time = 100 * MS;
/// Frameworks such as LangGraph hold results back until the last has come.
const TOGETHER: Time = 50 * MS;

/// A span, with how its end is known.
struct Stretch {
    span: Span,
    until: Until,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    ItsOwnEnd,
    TurnsEnd,
}

#[derive(Default)]
pub struct Timeline(Vec<Stretch>);

impl Timeline {
    fn add(&mut self, kind: Activity, name: &str, start: Time, (end, until): (Time, Until)) {
        let place = self.0.iter().take_while(|other| other.span.start <= start).count();
        let span = Span { kind, name: name.into(), start, end: end.max(start) };
        self.0.insert(place, Stretch { span, until });
    }

    fn of_kind(&self, kind: Activity) -> impl Iterator<Item = &Stretch> {
        self.0.iter().filter(move |it| it.span.kind == kind)
    }

    /// What was going on at the turn's end. A tool that runs keeps the answer from being final.
    fn last_activity(&self) -> Activity {
        let is_open = |kind: &Activity| self.of_kind(*kind).any(|it| it.until == Until::TurnsEnd);
        let kinds = [Activity::Tool, Activity::Answer, Activity::Reasoning];
        kinds.into_iter().find(is_open).unwrap_or(Activity::Wait)
    }

    /// Time in which spans overlap counts once.
    fn time_in(&self, kind: Activity) -> Option<Time> {
        let (mut total, mut covered) = (None, 0);
        for Stretch { span, .. } in self.of_kind(kind) {
            *total.get_or_insert(0) += (span.end - span.start.max(covered)).max(0);
            covered = covered.max(span.end);
        }
        total
    }

    /// `None` if calls of several tools are only known to have all ended.
    fn slowest_tool(&self) -> Option<&str> {
        let calls = || self.of_kind(Activity::Tool);
        let slowest = calls().max_by_key(|it| it.span.end - it.span.start)?;
        let is_rival = |it: &Stretch| {
            it.span.end > slowest.span.start
                && (it.span.end - slowest.span.end).abs() < TOGETHER
                && it.span.name != slowest.span.name
        };
        (slowest.until == Until::TurnsEnd || !calls().any(is_rival)).then_some(&slowest.span.name)
    }

    /// With the waits between them. Of too many, the shortest are left out.
    fn into_spans(self, send: Time, end: Time) -> Vec<Span> {
        let (mut spans, mut covered) = (Vec::new(), send);
        let wait = |start, end| Span { kind: Activity::Wait, name: "".into(), start, end };
        for Stretch { span, .. } in self.0 {
            if span.start - covered >= if spans.is_empty() { 1 } else { SHORTEST_WAIT } {
                spans.push(wait(covered, span.start));
            }
            covered = covered.max(span.end);
            spans.push(span);
        }
        if spans.is_empty() || end - covered >= SHORTEST_WAIT {
            spans.push(wait(covered, end.max(covered)));
        }
        while spans.len() > limits::SPANS {
            let length = |place: &usize| spans[*place].end - spans[*place].start;
            spans.remove((0..spans.len() - 1).min_by_key(length).unwrap_or(0));
        }
        spans
    }
}

impl Turn {
    pub(super) fn timeline(&self, end: Time) -> Timeline {
        let mut timeline = Timeline::default();
        let final_start = self.final_part().map(|(_, part)| part.start).or(self.final_paint());
        for exchange in self.telling() {
            for part in &exchange.tokens.parts.list {
                let kind = match part.kind {
                    // The app knows its tools best.
                    Kind::Tool if !self.told_calls.list.is_empty() => continue,
                    Kind::Tool => Activity::Tool,
                    Kind::Reasoning => Activity::Reasoning,
                    Kind::Answer => Activity::Answer,
                };
                timeline.add(kind, &part.name, part.start, self.end_of(part, exchange, end));
            }
        }
        let until_end = (end, Until::TurnsEnd);
        for call in &self.told_calls.list {
            let until = call.result.or(final_start).map(|time| (time, Until::ItsOwnEnd));
            timeline.add(Activity::Tool, &call.name, call.start, until.unwrap_or(until_end));
        }
        if let Some(reply) = self.reply {
            let start = reply.paint.arrival.map_or(reply.paint.time, |it| it.time).max(self.send);
            let call = self.told_calls.list.iter().find(|call| call.start > start);
            timeline.add(
                Activity::Answer,
                "",
                start,
                call.map_or(until_end, |it| (it.start, Until::ItsOwnEnd)),
            );
            if let Some(resumed) = call.and(final_start) {
                timeline.add(Activity::Answer, "", resumed, until_end);
            }
        }
        timeline
    }

    fn end_of(&self, part: &Part, exchange: &Exchange, end: Time) -> (Time, Until) {
        let later = self.exchanges.iter().filter(|it| it.follows_up && it.id != exchange.id);
        let next_step = later.filter_map(|it| it.start).find(|start| *start >= part.start);
        let closed = exchange.end.map_or(end, |(time, _)| time.min(end));
        match (part.kind, part.result, part.overtaken.or(next_step)) {
            (Kind::Tool, Some(result), _) => (result, Until::ItsOwnEnd),
            // The model went on, so all its calls had their results by then.
            (Kind::Tool, _, Some(next)) => (next, Until::ItsOwnEnd),
            (Kind::Reasoning, _, Some(next)) => (next.min(closed), Until::ItsOwnEnd),
            (Kind::Answer, _, Some(_)) => (part.last, Until::ItsOwnEnd),
            _ => (end, Until::TurnsEnd),
        }
    }

    pub fn activity_at(&self, end: Time) -> Activity {
        match self.timeline(end).last_activity() {
            Activity::Answer if self.final_paint().or(self.hidden_at).is_none() => Activity::Wait,
            activity => activity,
        }
    }

    pub(super) fn describe_tools(&self, end: End, sample: &mut Sample) {
        let (timeline, telling) = (self.timeline(end.at), self.telling());
        let calls = timeline.of_kind(Activity::Tool).count();
        let is_told = calls > 0 || telling.iter().any(|it| it.decoder.is_recognised());
        if is_told && self.has_all_parts() {
            sample.facts.set_number(Number::ToolCalls, Some(calls as f64));
        }
        if end.outcome == Outcome::Left {
            sample.facts.set_label(Label::LeftDuring, self.activity_at(end.at).name());
        }
    }

    /// `ended` is the turn's end as the sample gives it.
    pub(super) fn describe_timeline(&self, end: End, ended: Time, sample: &mut Sample) {
        let timeline = self.timeline(ended);
        if self.has_all_parts() {
            sample.set_duration(Number::ReasoningMs, timeline.time_in(Activity::Reasoning));
            // A reply may end with a call that nobody answers, such as one that draws a card.
            if end.outcome != Outcome::Ok || timeline.last_activity() != Activity::Tool {
                sample.set_duration(Number::ToolMs, timeline.time_in(Activity::Tool));
                sample.facts.set_label(Label::SlowestTool, timeline.slowest_tool().unwrap_or(""));
            }
        }
        // A reply that was not seen was no wait.
        if self.has_reply() || end.outcome != Outcome::Ok {
            sample.timeline = timeline.into_spans(self.send, ended);
        }
    }

    fn has_all_parts(&self) -> bool {
        !self.told_calls.is_cut && !self.exchanges.iter().any(|it| it.tokens.parts.is_cut)
    }
}
